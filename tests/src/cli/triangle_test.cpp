#include "tests/src/cli/results.hpp"

namespace symplan::testing {
namespace {

TEST_CASE_FIXTURE(Shell, "a sparse b is solved on its reach, which inspect reports too") {
  const Json reach = {{"entries_left_out", 0}, {"reach", 4}, {"reach_share", 4.0 / 7}};
  const std::string files = " p/tri_reach.mtx p/tri_reach.b.mtx --json";
  check_has(output_of("symplan solve --method lower -o x.mtx" + files), reach);
  check_solution(path() / "x.mtx", "tri_reach");
  check_has(output_of("symplan inspect" + files), reach);
}

TEST_CASE_FIXTURE(Shell, "lower and upper take that triangle of any matrix") {
  write("a.mtx", market_text("array real general", "2 2\n2\n1\n3\n4\n"));
  write("b.mtx", market_text("array real general", "2 2\n2\n5\n0\n8\n"));
  const auto check = [&](const std::string& arguments, const std::vector<double>& x) {
    check_has(output_of("symplan solve -o x.mtx --json a.mtx " + arguments),
              {{"entries_left_out", 1}, {"reach_share", 1}});
    check_close(read_dense_matrix_market(path() / "x.mtx").values, x);
  };
  check("b.mtx --method lower", {1, 1, 0, 2});
  check("b.mtx --method upper", {-0.875, 1.25, -3, 2});
  check("--method upper", {1, 1});
  check_has(output_of("symplan solve p/tri_reach.mtx --method upper --json"),
            {{"entries_left_out", 7}});
}

TEST_CASE_FIXTURE(Shell, "auto solves a triangular matrix by substitution") {
  check_has(output_of("symplan solve p/tri_reach.mtx --json"), {{"method", "lower"}});
  write("upper.mtx", market_text("array real general", "2 2\n2\n0\n3\n-4\n"));
  check_has(output_of("symplan solve upper.mtx --json"),
            {{"method", "upper"}, {"backward_error", 0}});
}

TEST_CASE_FIXTURE(Shell, "a b of zeros reaches nothing") {
  write("b.mtx", market_text("coordinate real general", "7 1 0\n"));
  check_has(output_of("symplan solve p/tri_reach.mtx b.mtx -o x.mtx --json"), {{"reach", 0}});
  CHECK(read_dense_matrix_market(path() / "x.mtx").values == std::vector<double>(7));
}

TEST_CASE_FIXTURE(Shell, "the dot file has the edges, the levels and the reach") {
  const Outcome outcome = run("symplan inspect p/tri_reach.mtx p/tri_reach.b.mtx --json --dot -");
  check_has(outcome.err, {{"triangle", "lower"}, {"triangle_levels", 4}});
  check_mentions(outcome.out, {"digraph", "2->4 ", "6->7 ", "{rank=same; 5 6}",
                               R"(2[label="\N\nlevel 0", style=filled, fillcolor=orange])",
                               R"(7[label="\N\nlevel 3", style=filled, fillcolor=moccasin])",
                               R"(3[label="\N\nlevel 1"])"});
  CHECK(std::ranges::count(outcome.out, '>') == 7);
}

TEST_CASE_FIXTURE(Shell, "the dot file shows the lower triangle of a full matrix, by its name") {
  write(R"(a\"&.mtx)", market_text("array real general", "2 2\n1\n1\n1\n1\n"));
  output_of("symplan inspect a*.mtx --dot a.dot");
  check_mentions(contents_of(path() / "a.dot"),
                 {R"(label="a\\\"&amp;.mtx: lower triangle";)", "1->2 "});
}

TEST_CASE_FIXTURE(Shell, "a matrix that is not square has no dot file") {
  write("wide.mtx", market_text("coordinate real general", "2 3 0\n"));
  check_fails("symplan inspect wide.mtx --dot a.dot", 1, {"wide.mtx", "not square"});
  CHECK(!exists(path() / "a.dot"));
}

}  // namespace
}  // namespace symplan::testing
