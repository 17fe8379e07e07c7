#include "tests/symbolic/ordering/support.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

constexpr int kSide = 50;

// Joins some random pairs in a square of the grid.
void add_contacts(Entries& entries, int corner, int width, int count, std::mt19937& random) {
  const auto vertex = [&] {
    const int x = random_int(random, 0, width - 1);
    return corner + x + kSide * random_int(random, 0, width - 1);
  };
  while (count-- > 0) entries.push_back({vertex(), vertex(), 1});
}

bool ends_with(const CholeskyPlan& plan, const std::vector<int>& last) {
  return std::ranges::equal(plan.permutation().last(last.size()), last);
}

}  // namespace

TEST_CASE("the last unknowns come last, in their stated order, with every ordering") {
  constexpr std::array kAll{Ordering::automatic,  Ordering::min_degree, Ordering::min_fill,
                            Ordering::dissection, Ordering::amd,        Ordering::metis,
                            Ordering::natural};
  for (unsigned seed = 0; seed < 84; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Pattern pattern =
        with_blocks(random_positive_definite(seed, 120).pattern(), 1 + seed % 3, false, random);
    AnalysisOptions options = once(kAll[seed % kAll.size()]);
    options.last = random_permutation(pattern.rows(), random);
    if (seed % 10 != 0) options.last.resize(random_int(random, 0, pattern.rows() / 3));
    const CholeskyPlan plan = analyze_cholesky(pattern, options);
    check_exact(plan);
    CHECK(ends_with(plan, options.last));
  }
}

TEST_CASE("an ordering that knows of the last unknowns beats one that is told afterwards") {
  const Pattern pattern = generated_matrix("grid2d:50").pattern();
  const auto flops = [&](Ordering ordering) {
    AnalysisOptions options = once(ordering);
    for (int x = 0; x < kSide; ++x) options.last.insert(options.last.end(), {x, 2499 - x});
    return analyze_cholesky(pattern, options).flops();
  };
  CHECK(flops(Ordering::min_degree) < flops(Ordering::amd));
}

TEST_CASE("stated blocks stay together, even if their couplings have holes") {
  std::mt19937 random(1);
  Entries entries = entries_of(generated_matrix("solid:6").pattern());
  std::erase_if(entries, [&](const testing::Entry& entry) {
    return entry.row / 3 != entry.column / 3 && random() % 3 == 0;
  });
  const Pattern pattern = lower_pattern(648, entries);
  for (const Ordering ordering : kOwnOrderings)
    for (const std::size_t sizes : {1, 216}) {
      AnalysisOptions options = once(ordering);
      options.block_sizes.assign(sizes, 3);
      const CholeskyPlan plan = analyze_cholesky(pattern, options);
      check_exact(plan);
      for (int k = 0; k < plan.size(); ++k) REQUIRE(plan.permutation()[k] % 3 == k % 3);

      options.last = {301, 7};
      const CholeskyPlan constrained = analyze_cholesky(pattern, options);
      check_exact(constrained);
      CHECK(ends_with(constrained, options.last));
    }
}

TEST_CASE("bad blocks and bad last unknowns are named") {
  const Pattern pattern = lower_pattern(6, {});
  const auto refuses = [&](const AnalysisOptions& options,
                           std::initializer_list<const char*> words) {
    check_error([&] { return analyze_cholesky(pattern, options); }, words);
  };
  refuses({.block_sizes = {4}}, {"6 unknowns", "blocks of 4"});
  refuses({.block_sizes = {3, 0, 3}}, {"block_sizes[1] is 0"});
  refuses({.block_sizes = {3, 2}}, {"add up to 5", "6 unknowns"});
  refuses({.last = {1, 6}}, {"last[1] = 6", "out of range"});
  refuses({.last = {1, 2, 1}}, {"last[2] = 1 repeats last[0]"});
  refuses({.ordering = Ordering::reused}, {"earlier plan"});
  check_error(
      [&] {
        return analyze_cholesky(pattern, std::array{0, 1, 2, 3, 4, 5}, {.last = {0}});
      },
      {"permutation", "last"});
}

TEST_CASE("a change in one patch keeps the ordering, and its quality") {
  std::mt19937 random(2);
  const AnalysisOptions options = once(Ordering::dissection);
  const Pattern grid = generated_matrix("grid2d:50").pattern();
  const CholeskyPlan earlier = analyze_cholesky(grid, options);
  CHECK(std::ranges::equal(analyze_cholesky(grid, earlier, options).permutation(),
                           earlier.permutation()));

  for (const int corner : {0, 510, 1122, 2040}) {
    Entries entries = entries_of(grid);
    add_contacts(entries, corner, 5, 6, random);
    const Pattern changed = lower_pattern(grid.rows(), entries);
    const CholeskyPlan plan = analyze_cholesky(changed, earlier, options);
    check_exact(plan);
    CHECK(plan.ordering() == Ordering::reused);
    CHECK(plan.flops() < 1.15 * analyze_cholesky(changed, options).flops());
  }
}

TEST_CASE("plans follow edges and unknowns that come and go") {
  int reused = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Pattern first = random_positive_definite(seed, 200).pattern();
    CholeskyPlan plan = analyze_cholesky(first, once(kOwnOrderings[seed % 4]));
    Entries entries = entries_of(first);
    for (int step = 0; step < 6; ++step) {
      const int size = std::max(1, plan.size() + random_int(random, -2, 2));
      std::erase_if(entries, [&](const testing::Entry& entry) {
        return std::max(entry.row, entry.column) >= size || random() % entries.size() == 0;
      });
      entries.push_back({size - 1, random_int(random, 0, size - 1), 1});
      if (step % 2 == 0) std::ranges::shuffle(entries, random);
      AnalysisOptions options{Triangle::lower, Ordering::automatic, step == 3 ? 1000 : 1};
      if (step == 4) options.last = {size / 2};
      plan = analyze_cholesky(lower_pattern(size, entries), plan, options);
      check_exact(plan);
      CHECK(ends_with(plan, options.last));
      reused += static_cast<int>(plan.ordering() == Ordering::reused);
    }
  }
  CHECK(reused > 60);
}

TEST_CASE("a kept subtree may border on the whole of the top") {
  constexpr int kPath = 400, kTop = 150;
  Entries entries;
  for (int i = 1; i < kPath; ++i) entries.push_back({i, i - 1, 1});
  for (int i = 0; i < kTop; ++i) {
    entries.push_back({kPath + i, i, 1});
    for (int j = 0; j + 1 < i; j += 40) entries.push_back({kPath + i, kPath + j, 1});
  }
  const CholeskyPlan earlier =
      analyze_cholesky(lower_pattern(kPath + kTop, entries), {Triangle::lower, Ordering::natural});
  entries.push_back({kPath + 1, kPath, 1});
  const CholeskyPlan plan = analyze_cholesky(lower_pattern(kPath + kTop, entries), earlier,
                                             {Triangle::lower, Ordering::automatic, 1000});
  CHECK(plan.ordering() == Ordering::reused);
  check_exact(plan);
}

TEST_CASE("an ordering that has decayed, or that belongs to another pattern, is replaced") {
  std::mt19937 random(3);
  const AnalysisOptions options{Triangle::lower, Ordering::min_fill, 1000};
  Entries entries = entries_of(generated_matrix("grid2d:50").pattern());
  CholeskyPlan plan = analyze_cholesky(lower_pattern(2500, entries), options);
  CHECK(analyze_cholesky(generated_matrix("grid3d:10").pattern(), plan, options).ordering() ==
        Ordering::min_fill);

  int fresh = 0;
  for (int step = 0; step < 12; ++step) {
    add_contacts(entries, 0, kSide, 4, random);
    plan = analyze_cholesky(lower_pattern(2500, entries), plan, options);
    fresh += static_cast<int>(plan.ordering() != Ordering::reused);
  }
  CHECK(fresh > 0);
  CHECK(plan.flops() < 1.15 * analyze_cholesky(plan.pattern(), options).flops());
}

TEST_CASE("a plan made from an earlier one solves its own matrix") {
  const SparseMatrix grid = generated_matrix("grid2d:50");
  Entries entries;
  grid.pattern().for_each_entry([&](int row, int column, int entry) {
    entries.push_back({row, column, grid.values()[entry]});
  });
  entries.insert(entries.end(), {{900, 900, 1}, {100, 100, 1}, {900, 100, -1}});
  const SparseMatrix a = compress(2500, in_triangle(entries, Triangle::both));
  const CholeskyPlan earlier = analyze_cholesky(grid.pattern(), {Triangle::lower});
  CHECK(analyze_cholesky(a.pattern(), earlier).ordering() != Ordering::reused);

  Cholesky<double> factor(analyze_cholesky(a.pattern(), earlier, {Triangle::lower}));
  CHECK(factor.plan().ordering() == Ordering::reused);
  REQUIRE(factor.factorize(a));
  const std::vector<double> b(2500, 1);
  CHECK(backward_error(a, solved(factor, b), b) < 1e-14);
}
