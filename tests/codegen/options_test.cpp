// What the generator accepts and refuses, and the text that it writes.
#include <limits>

#include <symplan/codegen.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/matrices.hpp"

namespace symplan::testing {
namespace {

CholeskyPlan plan_of(const std::string& grid, int threads = 0) {
  return analyze_cholesky(generated_matrix(grid).pattern(),
                          {.triangle = Triangle::lower, .threads = threads});
}

TEST_CASE("a name must be a C identifier") {
  const CholeskyPlan plan = plan_of("grid2d:2");
  for (const char* name : {"", "1st", "a-b", "a b", "../a", "a*/", "a\nb", "ä", "int", "$"})
    check_error([&] { generate_cholesky(plan, {name}); }, {"not a C identifier"});
  check_error([&] { generate_cholesky(plan, {"stddef"}); }, {"stddef.h"});
  check_error([] { GeneratedCode{"../a", "", ""}.write("."); }, {"not a C identifier"});
}

TEST_CASE("a name is kept as it is, whatever words it holds") {
  const GeneratedCode code = generate_cholesky(plan_of("grid2d:2"), {"real_demo2", true});
  check_mentions(code.header, {"#define REAL_DEMO2_SIZE 4 ", "#define REAL_DEMO2_ENTRIES 8 ",
                               "int real_demo2_factor(const float* values, float* work);",
                               "void real_demo2_solve(float* work, const float* b, float* x);"});
  check_mentions(code.source, {"#include \"real_demo2.h\""});
}

TEST_CASE("the header tells the order of the values") {
  check_mentions(generate_cholesky(plan_of("grid2d:3")).header,
                 {"lower triangle, column by column with rows ascending"});
  check_mentions(generate_cholesky(analyze_cholesky(pitfall("full_general").pattern())).header,
                 {"the caller's own order"});
}

TEST_CASE("the text is the same on every run") {
  const GeneratedCode first = generate_ldlt(plan_of("grid2d:40", 1));
  const GeneratedCode second = generate_ldlt(plan_of("grid2d:40", 2));
  CHECK(first.header == second.header);
  CHECK(first.source == second.source);
}

TEST_CASE("the budget bounds what is unrolled") {
  const CholeskyPlan plan = plan_of("grid2d:12");
  const GeneratedCode tabled = generate_cholesky(plan, {.unroll_budget = 0});
  const GeneratedCode partly = generate_cholesky(plan, {.unroll_budget = 3000});
  const GeneratedCode unrolled = generate_cholesky(plan);
  CHECK(tabled.unrolled == 0);
  CHECK(partly.unrolled > 0);
  CHECK(partly.unrolled <= 3000);
  CHECK(unrolled.unrolled > 3000);
  CHECK(tabled.source.size() < partly.source.size());
  CHECK(partly.source.size() < unrolled.source.size());
  CHECK(generate_cholesky(plan_of("grid2d:50")).source.size() < 1000000);
  check_error([&] { generate_cholesky(plan, {.unroll_budget = -1}); }, {"unroll_budget", "-1"});
}

TEST_CASE("bad pivot rules are refused") {
  const CholeskyPlan plan = plan_of("grid2d:2");
  const auto check = [&](const PivotRules& rules, Words words, bool single_precision = false) {
    check_error([&] { generate_ldlt(plan, {"demo", single_precision}, rules); }, words);
  };
  const std::vector signs{1, -1, 1, -1};
  check({{1, -1}}, {"size", "signs"});
  check({{1, -1, 0, 1}}, {"unknown 3"});
  check({.shift = 1e-8}, {"shift", "signs"});
  check({signs, -1}, {"shift", "positive"});
  check({signs, std::numeric_limits<double>::quiet_NaN()}, {"shift"});
  check({signs, 1e-60}, {"shift", "range"}, true);
  check({.signs = signs, .threshold = 1e-13}, {"together"});
}

TEST_CASE("bad patterns are refused") {
  const Pattern lower = generated_matrix("grid2d:2").pattern();
  check_error([&] { generate_cholesky(analyze_cholesky(lower)); }, {"not symmetric", "(2,1)"});
  check_error([&] { generate_sparse_triangular(analyze_triangular(lower), std::vector{4}); },
              {"b_rows", "4"});

  Entries arrow;
  const int size = 12000;
  for (int row = 0; row < size; ++row) arrow.push_back({row, 0, 1});
  const CholeskyPlan dense =
      analyze_cholesky(compress(size, arrow).pattern(),
                       {.triangle = Triangle::lower, .ordering = Ordering::natural});
  check_error([&] { generate_cholesky(dense); }, {"too large", "72006000"});
}

}  // namespace
}  // namespace symplan::testing
