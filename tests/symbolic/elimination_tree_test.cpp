#include <doctest/doctest.h>

#include "tests/support/csparse.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::testing;

TEST_CASE("the tree, the counts and the pattern of L are CSparse's") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const SparseMatrix a = random_positive_definite(seed, 150);
    const CholeskyPlan plan = analyze_cholesky(
        a.pattern(), {.triangle = Triangle::lower, .ordering = kOrderings[seed % 5]});
    const CsCholesky oracle(a, plan.permutation());
    const cs_di& lower = oracle.lower();

    CHECK(std::ranges::equal(plan.parents(), std::span(oracle.symbolic->parent, a.rows())));
    CHECK(plan.factor_entries() == lower.p[a.rows()]);
    double flops = 0;
    int visited = 0;
    plan.for_each_factor_column([&](int j, std::span<const int> rows) {
      REQUIRE(j == visited++);
      REQUIRE(std::ranges::equal(rows, std::span(lower.i + lower.p[j], lower.i + lower.p[j + 1])));
      REQUIRE(plan.column_counts()[j] == std::ssize(rows));
      flops += std::pow(rows.size(), 2);
    });
    CHECK(visited == a.rows());
    CHECK(plan.flops() == flops);
  }
}

TEST_CASE("a column's level is one above its highest child's") {
  const CholeskyPlan plan =
      analyze_cholesky(generated_matrix("grid2d:20").pattern(), {.triangle = Triangle::lower});
  std::vector<int> expected(plan.size());
  for (int j = 0; j < plan.size(); ++j)
    if (const int parent = plan.parents()[j]; parent >= 0)
      expected[parent] = std::max(expected[parent], expected[j] + 1);
  CHECK(std::ranges::equal(plan.levels(), expected));
  CHECK(expected.back() > 20);
}

TEST_CASE("the natural ordering and the caller's are kept exactly") {
  const Pattern pattern = generated_matrix("grid2d:9").pattern();
  const CholeskyPlan natural =
      analyze_cholesky(pattern, {.triangle = Triangle::lower, .ordering = Ordering::natural});
  CHECK(std::ranges::is_sorted(natural.permutation()));

  std::mt19937 random(1);
  const std::vector<int> order = random_permutation(81, random);
  const CholeskyPlan given = analyze_cholesky(pattern, order, {.triangle = Triangle::lower});
  CHECK(std::ranges::equal(given.permutation(), order));
  CHECK(given.ordering() == Ordering::given);
}

TEST_CASE("more expected factorizations buy a better ordering") {
  const Pattern pattern = generated_matrix("grid3d:16").pattern();
  const auto flops = [&](Ordering ordering, int expected) {
    return analyze_cholesky(pattern, {Triangle::lower, ordering, expected}).flops();
  };
  CHECK(flops(Ordering::automatic, 1000) < 0.8 * flops(Ordering::amd, 1000));
  CHECK(flops(Ordering::automatic, 1000) < flops(Ordering::automatic, 1));
  CHECK(flops(Ordering::amd, 1) < 0.5 * flops(Ordering::natural, 1));
}

TEST_CASE("S5: a factor of more than 2^31 entries is counted, and a good ordering avoids it") {
  constexpr int kSize = 65536;
  Entries arrow{{0, 0, 1}};
  for (int i = 1; i < kSize; ++i) arrow.insert(arrow.end(), {{i, 0, 1}, {i, i, 1}});
  const Pattern pattern = compress(kSize, arrow).pattern();

  const CholeskyPlan natural = analyze_cholesky(pattern, {Triangle::lower, Ordering::natural});
  CHECK(natural.factor_entries() == 2147516416);
  CHECK(natural.bytes() > 8 * natural.factor_entries());
  CHECK(analyze_cholesky(pattern, {Triangle::lower}).factor_entries() == 131071);
}

TEST_CASE("S4: a hub on a long path is ordered last, with little fill") {
  constexpr int kSize = 200000;
  Entries entries;
  for (int i = 1; i < kSize; ++i) entries.push_back({i, i - 1, 1});
  for (int i = 0; i < kSize; i += 2) entries.push_back({kSize, i, 1});
  const CholeskyPlan plan =
      analyze_cholesky(compress(kSize + 1, entries).pattern(), {Triangle::lower});
  CHECK(plan.permutation().back() == kSize);
  CHECK(plan.factor_entries() <= 4 * kSize);
}
