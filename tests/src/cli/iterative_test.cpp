#include "tests/src/cli/results.hpp"

namespace symplan::testing {
namespace {

std::string solve_command(const std::string& pitfall, const std::string& options) {
  return "symplan solve p/" + pitfall + ".mtx p/" + pitfall + ".b.mtx -o x.mtx --json " + options;
}

TEST_CASE_FIXTURE(Shell, "every iterative method solves, with every preconditioner") {
  const auto check = [&](const std::string& options) {
    CAPTURE(options);
    output_of(solve_command("full_general", "--tolerance 1e-14 --method " + options));
    check_solution(path() / "x.mtx", "full_general");
  };
  check("jacobi");
  for (const std::string method : {"cg", "gmres"})
    for (const char* name : {"none", "jacobi", "block-jacobi", "gauss-seidel", "ic0", "ilu0"})
      check(method + " --preconditioner " + name);
}

TEST_CASE_FIXTURE(Shell, "cg refuses a matrix that is not symmetric, and gmres solves it") {
  check_fails("symplan solve p/unsymmetric.mtx --method cg --preconditioner none", 1,
              {"not symmetric", "(2,3)"});
  check_has(output_of("symplan solve p/unsymmetric.mtx --method gmres --json"),
            {{"preconditioner", "ilu0"}, {"tolerance", 1e-8}});
  check_has(output_of(solve_command("nearly_symmetric", "--method cg")),
            {{"preconditioner", "ic0"}, {"shift", 0}});
}

TEST_CASE_FIXTURE(Shell, "a shift of IC(0) is reported") {
  CHECK(Json::parse(output_of(solve_command("ic0_breakdown", "--method cg"))).at("shift") > 0);
}

TEST_CASE_FIXTURE(Shell, "a loose tolerance passes the final check") {
  const Json report =
      Json::parse(output_of(solve_command("full_general", "--method jacobi --tolerance 0.01")));
  CHECK(report.at("relative_residual") <= 0.01);
  CHECK(report.at("backward_error") > 1e-6);
}

TEST_CASE_FIXTURE(Shell, "an iteration that fails names its cause, and writes no x") {
  check_fails(solve_command("jacobi_diverges", "--method jacobi"), 1, {"not converged"});
  check_fails(solve_command("full_general", "--method jacobi --max-iterations 2"), 1,
              {"not converged", "2 iterations"});
  check_fails("symplan solve p/missing_diagonal.mtx --method gmres", 1, {"diagonal", "row 3"});
  check_fails("symplan solve p/nan.mtx --method cg", 1, {"not finite", "(3,2)"});
  CHECK(!exists(path() / "x.mtx"));
}

}  // namespace
}  // namespace symplan::testing
