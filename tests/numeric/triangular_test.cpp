// Seeded properties of triangular solves, on every instruction set.
#include "numeric/triangular.hpp"

#include "symbolic/triangular/analysis.hpp"
#include "tests/src/api/back_end.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/csparse.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/machines.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

// Scattered rows, dense blocks, or a band too wide for 16-bit distances.
Entries random_lower(unsigned seed) {
  if (seed % 50 == 49) {
    Entries entries = entries_of(grid_matrix({300, 250}));
    entries.push_back({74999, 3, 0.5});
    return entries;
  }
  const SparseMatrix a = random_positive_definite(seed, 200);
  if (seed % 3 != 0) return entries_of(a);
  Cholesky<double> factor(analyze_cholesky(a.pattern(), {Triangle::lower}));
  REQUIRE(factor.factorize(a));
  return entries_of(factor.export_llt().lower);
}

// The bits of the seed choose the side, the storage, the options and the size of a task.
template <class T>
struct Case {
  explicit Case(unsigned seed) {
    std::mt19937 random(seed);
    const auto coin = [&] { return random() % 2 == 0; };
    Entries entries = random_lower(seed);
    const int n = std::ranges::max(entries, {}, &Entry::row).row + 1;
    const AnalysisOptions options{.triangle = coin() ? Triangle::lower : Triangle::upper,
                                  .transposed = coin(),
                                  .unit_diagonal = random() % 4 == 0};
    Entries meant;
    for (Entry& entry : entries) {
      if (options.triangle == Triangle::upper) std::swap(entry.row, entry.column);
      if (options.unit_diagonal) entry.value /= 1000;
      meant.push_back(entry);
      if (options.transposed) std::swap(meant.back().row, meant.back().column);
      if (options.unit_diagonal && entry.row == entry.column) meant.back().value = 1;
    }
    system = compress<T>(n, meant);

    if (coin()) {
      for (std::size_t count = entries.size(), at = 0; at < count; at += 7) {
        const Entry half = {entries[at].row, entries[at].column, entries[at].value /= 2};
        entries.push_back(half);
        if (half.row != half.column) entries.push_back({half.column, half.row, NAN});
      }
      std::shuffle(entries.begin(), entries.end(), random);
    }
    stored = compress<T>(n, entries, coin());
    analysis = std::make_shared<const symbolic::TriangularAnalysis>(
        stored.pattern(), options, coin() ? 1 : symbolic::kSubstitutionTaskCycles);
  }

  tested::TriangularSolver<T> solver() const {
    tested::TriangularSolver<T> result{TriangularPlan(analysis)};
    REQUIRE(result.set_values(stored));
    return result;
  }

  SparseMatrix<T> system, stored;
  std::shared_ptr<const symbolic::TriangularAnalysis> analysis;
};

}  // namespace

TEST_CASE_TEMPLATE("triangular solves have a small backward error", T, double, float) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    const Case<T> test(seed);
    const std::size_t n = test.system.rows();
    const std::vector b = random_vector<T>(2 * n);
    for_each_instruction_set([&] {
      const tested::TriangularSolver<T> solver = test.solver();
      const std::vector x = solved(solver, b);
      for (const std::size_t at : {std::size_t{0}, n})
        CHECK(backward_error(test.system, {&x[at], n}, {&b[at], n}) <
              4 * std::numeric_limits<T>::epsilon());
      std::vector in_place = b;
      const MatrixView<T> view(in_place.data(), n, 2);
      solver.solve(view, view);
      CHECK(same_bits(in_place, x));
    });
  }
}

#ifndef SYMPLAN_TESTS_CUDA

TEST_CASE("any valid order of a triangle's tasks gives the same bits") {
  int parallel_plans = 0;
  for (unsigned seed = 150; seed < 250; ++seed) {
    CAPTURE(seed);
    const Case<double> test(seed);
    parallel_plans += static_cast<int>(TriangularPlan(test.analysis).parallelism() > 1);
    const int n = test.system.rows();
    const std::vector b = random_vector(n);
    const symbolic::TriangularAnalysis& analysis = *test.analysis;
    std::vector<double> values(test.stored.values().begin(), test.stored.values().end());
    for (const auto [first, again] : analysis.stored.repeats) values[first] += values[again];
    numeric::Substituter<double> in_order(analysis.substitution, analysis.triangle.rows, 1);
    numeric::Substituter<double> shuffled(analysis.substitution, analysis.triangle.rows, 1,
                                          &run_in_random_order);
    REQUIRE(in_order.load(values.data(), numeric::Diagonal::entries) == symbolic::kNone);
    shuffled.load(in_order);
    std::vector<double> serial(n, NAN);
    REQUIRE(in_order.solve({b.data(), n, 1}, {serial.data(), n, 1}));
    for (int order = 0; order < 4; ++order) {
      std::vector<double> x(n, NAN);
      REQUIRE(shuffled.solve({b.data(), n, 1}, {x.data(), n, 1}));
      CHECK(same_bits(x, serial));
    }
  }
  CHECK(parallel_plans > 20);
}

TEST_CASE("the DAG, the levels, the reach and its x are CSparse's") {
  for (unsigned seed = 250; seed < 400; ++seed) {
    CAPTURE(seed);
    const Case<double> test(seed);
    const TriangularSolver<double> solver = test.solver();
    const int n = test.system.rows();

    std::vector<int> levels(n);
    Entries entries = entries_of(test.system);
    for (const auto [i, j, value] : entries) {
      if (i == j) continue;
      REQUIRE(std::ranges::count(solver.plan().dag().successors(j), i) == 1);
      levels[i] = std::max(levels[i], solver.plan().levels()[j] + 1);
    }
    CHECK(solver.plan().dag().edges() == std::ssize(entries) - n);
    CHECK(std::ranges::equal(solver.plan().levels(), levels));

    std::mt19937 random(seed);
    std::vector<int> b_rows(random() % 5);
    for (int& row : b_rows) row = random_int(random, 0, n - 1);
    const std::vector b_values = random_vector(b_rows.size(), seed);
    Entries b;
    for (std::size_t k = 0; k < b_rows.size(); ++k) b.push_back({b_rows[k], 0, b_values[k]});

    // CSparse wants the diagonal first in a lower triangle's column, and last in an upper one's.
    std::ranges::stable_sort(entries, {}, &Entry::row);
    const bool is_lower = !test.analysis->triangle.order.is_reversed;
    const CsMatrix matrix = to_csparse(n, entries), rhs = to_csparse(n, b);
    cs_di_dupl(rhs.get());
    std::vector<int> stack(2 * n);
    std::vector<double> expected(n);
    const int top =
        cs_di_spsolve(matrix.get(), rhs.get(), 0, stack.data(), expected.data(), nullptr, is_lower);
    std::vector<int> reached(stack.begin() + top, stack.begin() + n);
    std::ranges::sort(reached);

    const ReachPlan reach = analyze_reach(solver.plan(), b_rows);
    const SparseVector once = solver.solve_sparse(b_rows, b_values);
    REQUIRE(std::ranges::equal(reach.rows(), reached));
    REQUIRE(once.rows == reached);
    std::vector<double> planned(reached.size(), NAN);
    solver.solve(reach, b_values, planned);
    double error = 0;
    for (std::size_t k = 0; k < reached.size(); ++k)
      error += std::abs(planned[k] - expected[reached[k]]) +
               std::abs(once.values[k] - expected[reached[k]]);
    CHECK(error < 1e-13);
  }
}

#endif
