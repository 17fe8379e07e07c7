// The generalized shift-invert mode runs in examples/membrane.
#include <symplan/adapters/spectra.hpp>

#include <numbers>

#include <Spectra/MatOp/SparseSymMatProd.h>
#include <Spectra/SymEigsShiftSolver.h>
#include <Spectra/SymGEigsSolver.h>

#include "tests/support/checks.hpp"

using namespace symplan;
using namespace symplan::testing;
using Spectra::CompInfo;
using Spectra::SortRule;

namespace {

using Matrix = Eigen::SparseMatrix<double>;
constexpr int kSize = 24;

/// The lower triangle of a tridiagonal Toeplitz matrix. Zeros are not stored.
Matrix tridiagonal(double diagonal, double beside, int size = kSize) {
  Matrix matrix(size, size);
  for (int j = 0; j < size; ++j) {
    if (diagonal != 0) matrix.insert(j, j) = diagonal;
    if (beside != 0 && j + 1 < size) matrix.insert(j + 1, j) = beside;
  }
  return matrix;
}

/// All such matrices have the same eigenvectors. k counts from 1.
double eigenvalue(double diagonal, double beside, int k) {
  return diagonal + 2 * beside * std::cos(k * std::numbers::pi / (kSize + 1));
}

}  // namespace

TEST_CASE("one operator serves shifts below, inside and above the spectrum") {
  // With no diagonal, the shift 0 leaves no 1 x 1 pivot.
  spectra::ShiftInvert<double> inverse(tridiagonal(0, -1));
  for (const auto& [sigma, below, nearest] :
       {std::tuple{-2.5, 0, 1}, {0.0, 12, 12}, {1.0, 16, 16}, {2.5, 24, 23}, {-2.0, 0, 1}}) {
    Spectra::SymEigsShiftSolver<decltype(inverse)> solver(inverse, 2, 12, sigma);
    solver.init();
    solver.compute(SortRule::LargestMagn, 100, 1e-12, SortRule::SmallestAlge);
    REQUIRE(solver.info() == CompInfo::Successful);
    CHECK(inverse.eigenvalues_below_shift() == below);
    for (int i = 0; i < 2; ++i)
      CHECK(std::abs(solver.eigenvalues()[i] - eigenvalue(0, -1, nearest + i)) < 1e-10);
  }
}

TEST_CASE("a copy of an operator shares its analysis, and has a shift of its own") {
  using Inverse = spectra::ShiftInvert<double>;
  Inverse first(tridiagonal(0, -1));
  Spectra::SymEigsShiftSolver<Inverse> older(first, 1, 12, 1.0);
  Inverse second = first;
  Spectra::SymEigsShiftSolver<Inverse> newer(second, 1, 12, -2.5);
  CHECK(first.factor().plan().analysis() == second.factor().plan().analysis());
  for (const auto& [solver, nearest] : {std::pair{&older, 17}, {&newer, 1}}) {
    solver->init();
    solver->compute(SortRule::LargestMagn, 100, 1e-12);
    REQUIRE(solver->info() == CompInfo::Successful);
    CHECK(std::abs(solver->eigenvalues()[0] - eigenvalue(0, -1, nearest)) < 1e-10);
  }
}

TEST_CASE("A and B may differ in their patterns and their storage") {
  const Matrix a = tridiagonal(0, -1).transpose();
  const Eigen::SparseMatrix<double, Eigen::RowMajor> b = tridiagonal(2, 0);
  spectra::ShiftInvert<double, Eigen::Upper> inverse(a, b);
  inverse.set_shift(0.25);
  std::vector<double> x(kSize, -2.5);
  x.front() = x.back() = -1.5;
  inverse.perform_op(x.data(), x.data());
  check_close(x, std::vector(kSize, 1.0));
}

TEST_CASE("floats pivot too, and both halves may be read") {
  const Matrix lower = tridiagonal(0, -1);
  spectra::ShiftInvert<float, Eigen::Lower | Eigen::Upper> inverse(
      (lower + Matrix(lower.transpose())).cast<float>());
  inverse.set_shift(0);
  std::vector<float> x(kSize, -2);
  x.front() = x.back() = -1;
  inverse.perform_op(x.data(), x.data());
  for (const float entry : x) CHECK(entry == doctest::Approx(1));
}

TEST_CASE("the Cholesky mode finds eigenvalues and eigenvectors") {
  const Matrix a = tridiagonal(2, -1), b = tridiagonal(4, 1);
  Spectra::SparseSymMatProd<double> a_times(a), b_times(b);
  spectra::SparseCholesky<double> factor(b, {.ordering = Ordering::metis});
  REQUIRE(factor.info() == CompInfo::Successful);
  Spectra::SymGEigsSolver<decltype(a_times), decltype(factor), Spectra::GEigsMode::Cholesky> solver(
      a_times, factor, 1, 16);
  solver.init();
  solver.compute(SortRule::LargestAlge);
  REQUIRE(solver.info() == CompInfo::Successful);

  const double lambda = eigenvalue(2, -1, kSize) / eigenvalue(4, 1, kSize);
  CHECK(std::abs(solver.eigenvalues()[0] - lambda) < 1e-10);
  const Eigen::MatrixXd u = solver.eigenvectors();
  Eigen::VectorXd a_u(kSize), b_u(kSize);
  a_times.perform_op(u.data(), a_u.data());
  b_times.perform_op(u.data(), b_u.data());
  CHECK((a_u - lambda * b_u).norm() < 1e-8 * a_u.norm());
}

TEST_CASE("faults are named") {
  using Inverse = spectra::ShiftInvert<double>;
  const Matrix a = tridiagonal(2, -1, 5);
  std::vector<double> x(5, 1.0);
  Inverse inverse(a);
  const auto apply = [&] { inverse.perform_op(x.data(), x.data()); };
  check_error(apply, {"no factor"});
  inverse.set_shift(0);
  check_error([&] { inverse.set_shift(2); }, {"shift", "singular"});
  check_error(apply, {"no factor"});

  const Matrix upper = a.transpose();
  check_error([&] { return Inverse(a, tridiagonal(1, 0)); }, {"size", "5 x 5", "24 x 24"});
  check_error([&] { return Inverse(Matrix(2, 3)); }, {"not square"});
  check_error([&] { return Inverse(upper); }, {"triangle"});
  check_error([&] { return Inverse(a, upper); }, {"triangle"});

  const spectra::SparseCholesky<double> indefinite(tridiagonal(1, 2, 5));
  CHECK(indefinite.info() == CompInfo::NumericalIssue);
  check_error([&] { indefinite.lower_triangular_solve(x.data(), x.data()); },
              {"not positive definite"});
}
