// Faults in a matrix's values.
#include "tests/src/api/back_end.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

template <class T>
Status factorize(const SparseMatrix<T>& a, const AnalysisOptions& options = {}) {
  return tested::Cholesky<T>(analyze_cholesky(a.pattern(), options)).factorize(a);
}

// A grid's Laplacian with no boundary condition. Weights fall by `decades` from first to last.
template <class T>
SparseMatrix<T> floating_laplacian(const Grid& grid, double decades) {
  std::mt19937 random(grid.nodes());
  Entries entries;
  for (int j = 0; j < grid.nodes(); ++j) entries.push_back({j, j, 0});
  grid.for_each_coupling([&](int row, int column) {
    const double weight =
        random_real(random, 0.1, 10) * std::pow(10, -decades * column / grid.nodes());
    entries.push_back({row, column, -weight});
    for (const int j : {row, column}) entries[j].value += weight;
  });
  return compress<T>(grid.nodes(), entries);
}

bool refuses_as_singular(Status status) {
  return status.column() >= 0 && (status.code() == StatusCode::singular ||
                                  status.code() == StatusCode::not_positive_definite);
}

}  // namespace

TEST_CASE("T3: unequal triangles are not symmetric") {
  check_mentions(factorize(pitfall("unsymmetric")).message(), {"not symmetric", "(2,3)"});
}

TEST_CASE("T4: the test of symmetry is relative, and allows for cancellation") {
  const auto with = [](double scale, double lower, double upper) {
    return factorize(compress(2, {{0, 0, scale}, {1, 0, lower}, {0, 1, upper}, {1, 1, scale}}));
  };
  CHECK(with(1, 1e-17, -1e-17));
  CHECK(with(1e-30, 1e-31, 2e-31).code() == StatusCode::not_symmetric);
  CHECK(with(1, 0.5, 0.5 + 1e-12).code() == StatusCode::not_symmetric);
  CHECK(factorize(compress(2, {{0, 0, 1}, {0, 1, 0}, {1, 1, 1}})));
  CHECK(factorize(compress(2, {{0, 0, 1}, {0, 1, 0.5}, {1, 1, 1}})).code() ==
        StatusCode::not_symmetric);
}

TEST_CASE("N1: NaN and infinity are named with their place") {
  SparseMatrix a = pitfall("nan");
  check_mentions(factorize(a).message(), {"not finite", "(3,2)"});
  for (double& value : a.values())
    if (std::isnan(value)) value = INFINITY;
  check_mentions(factorize(a).message(), {"not finite", "(3,2)"});
  check_mentions(factorize(compress(1, {{0, 0, INFINITY}})).message(), {"not finite", "(1,1)"});

  tested::Cholesky<double> factor(analyze_cholesky(a.pattern()));
  check_error([&] { return factor.factorize(pitfall("full_general"), NAN); },
              {"shift", "not finite"});
}

TEST_CASE("N2, N5: a negative or missing diagonal is not positive definite") {
  for (const char* name : {"indefinite", "missing_diagonal"})
    for (const Ordering ordering : kOrderings) {
      const Status status = factorize(pitfall(name), {.ordering = ordering});
      CHECK(status.column() == 2);
      check_mentions(status.message(), {"not positive definite", "column 3"});
    }
}

TEST_CASE("a shift reaches a diagonal that is not stored") {
  const SparseMatrix a = compress(2, {{1, 0, 1}, {0, 1, 1}});
  tested::Cholesky<double> factor(analyze_cholesky(a.pattern()));
  REQUIRE(factor.factorize(a, 2));
  check_close(solved(factor, std::vector{4.0, 5.0}), std::vector{1.0, 2.0});
}

TEST_CASE_TEMPLATE("N3: a singular matrix is refused at any size", T, double, float) {
  for (const Ordering ordering : kOrderings) {
    CHECK(refuses_as_singular(factorize(pitfall("semidefinite"), {.ordering = ordering})));
    for (const Grid grid : {Grid{2}, Grid{50000}, Grid{3, 3}, Grid{17, 9}, Grid{40, 40},
                            Grid{130, 130}, Grid{7, 7, 7}, Grid{14, 15, 16}})
      for (const double decades : {0, 3, 12, 24}) {
        INFO(grid.nodes(), " nodes, ", decades, " decades, ordering ", static_cast<int>(ordering));
        CHECK(refuses_as_singular(
            factorize(floating_laplacian<T>(grid, decades), {Triangle::lower, ordering})));
      }
  }
}

TEST_CASE("N3: a singular matrix with no small pivot gives no x") {
  // Scaled to a unit diagonal, a graded Laplacian hides from both tests of the pivots.
  int refused_by_solve = 0;
  for (const Ordering ordering : kOrderings)
    for (const double decades : {9, 12, 18, 24}) {
      SparseMatrix a = floating_laplacian<double>({30, 30}, decades);
      const SparseMatrix unscaled = a;
      const auto diagonal = [&](int j) { return unscaled.values()[a.pattern().starts()[j]]; };
      a.pattern().for_each_entry([&](int i, int j, int entry) {
        a.values()[entry] /= std::sqrt(diagonal(i)) * std::sqrt(diagonal(j));
      });
      tested::Cholesky<double> factor(analyze_cholesky(a.pattern(), {Triangle::lower, ordering}));
      CHECK(refuses_as_singular(factor.factorize(a)));
      CHECK(refuses_as_singular(factor.factorize(a)));

      REQUIRE(factor.factorize(a, 1));
      if (refuses_as_singular(factor.factorize(a))) continue;
      check_error([&] { return solved(factor, random_vector(900)); }, {"singular", "column"});
      check_error([&] { return factor.log_determinant(); }, {"singular", "column"});
#ifndef SYMPLAN_TESTS_CUDA
      std::vector x = random_vector(900);
      check_error([&] { factor.solve(Stage::Lt, x, x); }, {"singular"});
      check_error([&] { SelectedInverse(factor).diagonal(x); }, {"singular"});
      check_error([&] { return factor.inertia(); }, {"singular"});
#endif
      ++refused_by_solve;
    }
  CHECK(refused_by_solve > 0);
}

TEST_CASE("an ill-conditioned matrix is not taken for a singular one") {
  const SparseMatrix a = floating_laplacian<double>({30, 30}, 0);
  tested::Cholesky<double> factor(analyze_cholesky(a.pattern(), {Triangle::lower}));
  REQUIRE(factor.factorize(a, 1e-12));
  const std::vector x = solved(factor, std::vector(900, 1e-12));
  CHECK(x[450] == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("a threshold of 0 accepts every positive pivot, and no other") {
  const auto nearly_singular = [](double corner) {
    return compress(2, {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, corner}});
  };
  const SparseMatrix a = nearly_singular(1 + 0x1p-52);
  CHECK(factorize(a).code() == StatusCode::singular);
  tested::Cholesky<double> factor(analyze_cholesky(a.pattern()), {.singular_threshold = 0});
  CHECK(factor.factorize(a));
  CHECK(factor.factorize(nearly_singular(1)).code() == StatusCode::not_positive_definite);
}

TEST_CASE("N8: there is no solve without a factor, and a failure needs no new analysis") {
  const std::vector b = pitfall_vector("stored_zero_filled.b");
  tested::Cholesky<double> factor(analyze_cholesky(pitfall("indefinite").pattern()));
  check_error([&] { return solved(factor, b); }, {"no factor"});
  CHECK_FALSE(factor.factorize(pitfall("indefinite")));
  check_error([&] { return solved(factor, b); }, {"no factor", "column 3"});
#ifndef SYMPLAN_TESTS_CUDA
  check_error([&] { return factor.export_llt(); }, {"no factor"});
#endif
  REQUIRE(factor.factorize(pitfall("stored_zero_filled")));
  check_close(solved(factor, b), pitfall_vector("stored_zero_filled.x"));
}
