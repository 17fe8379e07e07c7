// Triangular solves and sparse right-hand sides. Test names begin with their row of the pitfalls.
#include <cfenv>
#include <thread>

#include "symbolic/triangular/analysis.hpp"
#include "tests/src/api/back_end.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

using Ints = std::vector<int>;
using Reals = std::vector<double>;

tested::TriangularSolver<double> solver_for(const SparseMatrix<double>& a,
                                            const AnalysisOptions& options = {}, int threads = 0) {
  tested::TriangularSolver<double> solver(analyze_triangular(a.pattern(), options), {threads});
  REQUIRE(solver.set_values(a));
  return solver;
}

Status status_of(const SparseMatrix<double>& a) {
  return tested::TriangularSolver<double>(analyze_triangular(a.pattern())).set_values(a);
}

#ifndef SYMPLAN_TESTS_CUDA
Reals solved_on(const tested::TriangularSolver<double>& solver, const ReachPlan& reach,
                const Reals& b) {
  Reals values(reach.rows().size()), x(solver.plan().size());
  solver.solve(reach, b, values);
  for (std::size_t k = 0; k < values.size(); ++k) x[reach.rows()[k]] = values[k];
  return x;
}
#endif

SparseMatrix<double> bidiagonal(int size, double below, double diagonal) {
  Entries entries{{0, 0, diagonal}};
  for (int i = 1; i < size; ++i)
    entries.insert(entries.end(), {{i, i - 1, below}, {i, i, diagonal}});
  return compress(size, entries);
}

}  // namespace

TEST_CASE("L3: a unit diagonal need not be stored, and is ignored if it is") {
  Entries entries = entries_of(pitfall("tri_unit"));
  const int n = pitfall("tri_unit").rows();
  for (const bool with_diagonal : {false, true}) {
    if (with_diagonal) entries.insert(entries.end(), {{0, 0, 0}, {1, 1, NAN}});
    check_close(solved(solver_for(compress(n, entries), {.unit_diagonal = true}),
                       pitfall_vector("tri_unit.b")),
                pitfall_vector("tri_unit.x"));
  }
}

TEST_CASE("L4: a zero or missing diagonal is named, and leaves nothing to solve with") {
  const SparseMatrix a = pitfall("tri_zero_diagonal");
  check_mentions(status_of(a).message(), {"diagonal", "column 4"});
  Entries entries = entries_of(a);
  std::erase_if(entries, [](Entry entry) { return entry.value == 0; });
  CHECK(status_of(compress(a.rows(), entries)).column() == 3);

  tested::TriangularSolver<double> solver(analyze_triangular(a.pattern()));
  check_error([&] { return solved(solver, random_vector(a.rows())); }, {"no values"});
  CHECK_FALSE(solver.set_values(a));
  check_error([&] { return solved(solver, random_vector(a.rows())); }, {"no values", "diagonal"});
}

TEST_CASE("N1: values, b and x that are not finite are errors") {
  check_mentions(status_of(bidiagonal(3, NAN, 1)).message(), {"not finite", "(2,1)"});
  check_mentions(status_of(bidiagonal(3, 1, INFINITY)).message(), {"not finite", "(1,1)"});
  CHECK(status_of(compress(2, {{0, 0, 1}, {1, 0, 1e308}, {1, 0, 1e308}, {1, 1, 1}})).code() ==
        StatusCode::not_finite);

  const tested::TriangularSolver solver = solver_for(bidiagonal(2000, -2, 1));
  Reals b(2000, 1);
  check_error([&] { return solved(solver, b); }, {"overflows"});
#ifndef SYMPLAN_TESTS_CUDA
  check_error([&] { return solver.solve_sparse(Ints{0}, Reals{1}); }, {"overflows"});
  CHECK(solver.solve_sparse(Ints{1998}, Reals{1}).values == Reals{1, 2});
#endif
  b[5] = NAN;
  check_error([&] { return solved(solver, b); }, {"b is not finite", "(6,1)"});
  check_error([&] { solver.solve(b, b); }, {"b is not finite"});
  CHECK(b[1] == 1);
}

TEST_CASE("L5: entries on both sides are refused, unless a triangle is named") {
  const Pattern pattern = pitfall("tri_not_triangular").pattern();
  check_error([&] { return analyze_triangular(pattern); }, {"not triangular", "(2,5)"});
  CHECK(analyze_triangular(pattern, {Triangle::lower}).ignored_entries() == 1);
  CHECK(analyze_triangular(in_triangle(pitfall("full_general"), Triangle::upper).pattern())
            .triangle() == Triangle::upper);
}

TEST_CASE("L7: columns with a stride leave the padding untouched") {
  const Reals b = pitfall_vector("tri_reach.b");
  Reals cells(3 * 10, -7);
  const MatrixView<double> view(cells.data(), 7, 3, 10);
  for (int column = 0; column < 3; ++column) std::ranges::copy(b, view.column(column).begin());
  solver_for(pitfall("tri_reach")).solve(view, view);
  for (int column = 0; column < 3; ++column)
    check_close(view.column(column), pitfall_vector("tri_reach.x"));
  CHECK(std::ranges::count(cells, -7) == 9);
}

TEST_CASE("S1: an empty triangle solves") {
  const tested::TriangularSolver solver = solver_for(pitfall("empty"));
  Reals none;
  solver.solve(none, none);
#ifndef SYMPLAN_TESTS_CUDA
  CHECK(solver.solve_sparse(Ints{}, none).rows.empty());
#endif
  CHECK(solver.plan().dag().size() == 0);
}

TEST_CASE("S6: subnormal entries of x are kept, and so is the floating-point mode") {
  constexpr int kSize = 100000;
  Reals b(kSize);
  b[0] = 1;
  const Reals x = solved(solver_for(bidiagonal(kSize, -0.75, 1), {.unit_diagonal = true}), b);
  CHECK(std::ranges::count_if(
            x, [](double value) { return std::fpclassify(value) == FP_SUBNORMAL; }) == 97537);
  const volatile double least = std::numeric_limits<double>::min();
  CHECK(least / 2 > 0);
  CHECK(std::fegetround() == FE_TONEAREST);
}

#ifndef SYMPLAN_TESTS_CUDA

TEST_CASE("L1: the reach is structural, and the diagonal may be anywhere in its column") {
  Entries entries = entries_of(pitfall("tri_reach"));
  std::ranges::reverse(entries);
  const TriangularSolver solver = solver_for(compress(7, entries));
  const ReachPlan reach = analyze_reach(solver.plan(), Ints{1});
  CHECK(std::ranges::equal(reach.rows(), Ints{1, 3, 5, 6}));
  check_close(solved_on(solver, reach, {4}), pitfall_vector("tri_reach.x"));
  check_close(solved(solver, pitfall_vector("tri_reach.b")), pitfall_vector("tri_reach.x"));
}

TEST_CASE("L2: one solver serves many patterns of b, and new values") {
  SparseMatrix a = pitfall("tri_reach");
  TriangularSolver solver = solver_for(a);
  const ReachPlan kept = analyze_reach(solver.plan(), Ints{1, 1});
  for (int round = 0; round < 20; ++round) {
    for (const Ints& rows : {Ints{1}, Ints{0}, Ints{}, Ints{4, 2, 4}}) {
      const Reals values(rows.size(), 4);
      Reals dense(7);
      for (const int row : rows) dense[row] += 4;
      const Reals expected = solved(solver_for(a), dense);
      check_close(solved_on(solver, analyze_reach(solver.plan(), rows), values), expected);
      const SparseVector once = solver.solve_sparse(rows, values);
      check_close(once.values, symbolic::gathered(expected, once.rows));
    }
    check_close(solved_on(solver, kept, {1, 3}), solved(solver_for(a), Reals{0, 4, 0, 0, 0, 0, 0}));
    for (double& value : a.values()) value *= 2;
    REQUIRE(solver.set_values(a));
  }

  check_error([&] { return solved_on(solver, kept, {4}); }, {"size", "pattern"});
  check_error([&] { return solved_on(solver_for(a), kept, {1, 3}); }, {"another plan"});
  check_error([&] { return solved_on(solver, kept, {1, NAN}); }, {"not finite", "[1]"});
  check_error(
      [&] {
        return analyze_reach(solver.plan(), Ints{0, 7});
      },
      {"b_rows[1]", "out of range"});
  check_error([&] { return solver.solve_sparse(Ints{-1}, Reals{1}); }, {"out of range"});
}

TEST_CASE("the first sparse solves after new values may come from several threads at once") {
  SparseMatrix a = generated_matrix("grid2d:200");
  TriangularSolver solver = solver_for(a);
  const Ints rows{a.rows() - 1000};
  const ReachPlan reach = analyze_reach(solver.plan(), rows);
  Reals b(a.rows());
  b[rows[0]] = 1;
  for (int round = 0; round < 8; ++round) {
    for (double& value : a.values()) value *= 2;
    REQUIRE(solver.set_values(a));
    std::vector results(4, Reals(reach.rows().size()));
    {
      std::vector<std::jthread> callers;
      for (int k = 0; k < 4; k += 2) {
        callers.emplace_back([&, k] { solver.solve(reach, Reals{1}, results[k]); });
        callers.emplace_back(
            [&, k] { results[k + 1] = solver.solve_sparse(rows, Reals{1}).values; });
      }
    }
    const Reals x = solved(solver, b);
    for (const Reals& result : results)
      CHECK(std::ranges::equal(result, reach.rows(), [&](double value, int row) {
        return std::abs(value - x[row]) <= 1e-12 * std::abs(x[rows[0]]);
      }));
  }
}

TEST_CASE("L6: a Cholesky factor gives all of x for a sparse b") {
  for (const SparseMatrix<double>& a :
       {in_triangle(pitfall("full_general"), Triangle::lower), generated_matrix("grid3d:13")})
    for (const symbolic::Granularity& granularity : kGranularities) {
      Cholesky<double> factor(plan_with(a.pattern(), {Triangle::lower}, granularity));
      REQUIRE(factor.factorize(a));
      for (const Ints& rows : {Ints{4}, Ints{a.rows() - 1, 0, 0}, Ints{}}) {
        Reals b(a.rows()), x(a.rows(), NAN);
        for (const int row : rows) b[row] += 1;
        const Reals expected = solved(factor, b);
        factor.solve_sparse(rows, Reals(rows.size(), 1), x);
        CHECK(x == expected);
        CHECK(std::ranges::count(x, 0) == (rows.empty() ? a.rows() : 0));
      }
    }
}

TEST_CASE("S3: a chain of a million needs a small stack, and few tasks") {
  constexpr int kSize = 1000000;
  const SparseMatrix a = bidiagonal(kSize, -1, 1);
  Reals planned;
  SparseVector<double> once;
  on_small_stack([&] {
    const TriangularSolver solver = solver_for(a);
    CHECK(solver.plan().analysis()->substitution.schedule.size() < 200);
    planned = solved_on(solver, analyze_reach(solver.plan(), Ints{0}), {1});
    once = solver.solve_sparse(Ints{0}, Reals{1});
  });
  CHECK(planned == Reals(kSize, 1));
  CHECK(once.values == planned);
}

TEST_CASE("C2: a large triangle gives the same bits on 1, 2 and 8 threads") {
  const SparseMatrix a = generated_matrix("grid2d:600");
  const Reals b = random_vector(a.rows());
  const Reals serial = solved(solver_for(a, {}, 1), b);
  for (const int threads : {2, 8})
    with_threads(threads, [&] {
      const TriangularSolver solver = solver_for(a, {}, threads);
      REQUIRE(numeric::workers_for(solver.plan().analysis()->substitution.schedule, threads) > 1);
      for (int run = 0; run < 5; ++run) CHECK(same_bits(solved(solver, b), serial));
    });
}

#endif
