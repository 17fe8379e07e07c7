// Operators for Spectra's symmetric eigensolvers.
//
// UpLo names the half of each matrix that is read. With Eigen::Lower | Eigen::Upper both are, and
// they must agree. The matrices are copied, and may be sparse expressions of any storage.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <Spectra/Util/CompInfo.h>
#include <Eigen/SparseCore>

#include <symplan/adapters/eigen_solver_base.hpp>
#include <symplan/adapters/symmetric_solver.hpp>
#include <symplan/subset.hpp>

namespace symplan::spectra {
namespace detail {

template <class T, class Matrix>
SparseMatrix<T> copy_of(const Matrix& matrix) {
  const eigen::detail::CompressedArrays<Eigen::SparseMatrix<T>> arrays(matrix);
  return {arrays.pattern(), {arrays.values().begin(), arrays.values().end()}};
}

/// The values of A and B on one pattern. B has none in a standard problem.
template <class T>
struct Pencil {
  explicit Pencil(const SparseMatrix<T>& matrix)
      : pattern(matrix.pattern()), a(matrix.values().begin(), matrix.values().end()) {}

  Pencil(const Eigen::SparseMatrix<T>& first, const Eigen::SparseMatrix<T>& second,
         Triangle triangle) {
    if (first.rows() != second.rows() || first.cols() != second.cols())
      throw Error("wrong size: A is " + size_of(first) + ", but B is " + size_of(second));
    pattern = copy_of<T>(first + second).pattern();
    a = values_of(first, triangle);
    b = values_of(second, triangle);
  }

  Pattern pattern;
  std::vector<T> a, b;

 private:
  static std::string size_of(const Eigen::SparseMatrix<T>& matrix) {
    return std::to_string(matrix.rows()) + " x " + std::to_string(matrix.cols());
  }

  std::vector<T> values_of(const Eigen::SparseMatrix<T>& matrix, Triangle triangle) const {
    const SparseMatrix<T> copy = copy_of<T>(matrix);
    SubsetValues<T> subset;
    const std::span<const T> values = subset.on(pattern, triangle, copy);
    return {values.begin(), values.end()};
  }
};

template <int UpLo>
CholeskyPlan plan_for(const Pattern& pattern, AnalysisOptions options) {
  options.triangle = eigen::detail::triangle_of(UpLo);
  return analyze_cholesky(pattern, options);
}

/// One of Spectra's vectors.
template <class T>
std::span<T> vector_at(T* data, Eigen::Index size) {
  return {data, static_cast<std::size_t>(size)};
}

}  // namespace detail

/// (A - sigma I)^-1 for SymEigsShiftSolver, or (A - sigma B)^-1 for SymGEigsShiftSolver. The
/// pattern is analyzed once, and each shift only refactors. As with Spectra's own operators,
/// solvers that are in use together each need one; a copy shares the analysis.
template <Scalar T = double, int UpLo = Eigen::Lower>
class ShiftInvert {
 public:
  using Scalar = T;

  template <class A>
  explicit ShiftInvert(const Eigen::SparseMatrixBase<A>& a, const AnalysisOptions& options = {})
      : pencil_(detail::copy_of<T>(a.derived())),
        solver_(detail::plan_for<UpLo>(pencil_.pattern, options), options.threads) {}

  template <class A, class B>
  ShiftInvert(const Eigen::SparseMatrixBase<A>& a, const Eigen::SparseMatrixBase<B>& b,
              const AnalysisOptions& options = {})
      : pencil_(a.derived(), b.derived(), eigen::detail::triangle_of(UpLo)),
        shifted_(pencil_.a.size()),
        solver_(detail::plan_for<UpLo>(pencil_.pattern, options), options.threads),
        is_generalized_(true) {}

  Eigen::Index rows() const { return pencil_.pattern.rows(); }
  Eigen::Index cols() const { return rows(); }

  /// Throws if the shifted matrix has no factor, as when sigma is an eigenvalue.
  void set_shift(T sigma) {
    for (std::size_t p = 0; p < shifted_.size(); ++p)
      shifted_[p] = pencil_.a[p] - sigma * pencil_.b[p];
    const Status status =
        is_generalized_ ? solver_.factorize(shifted_) : solver_.factorize(pencil_.a, -sigma);
    if (!status) throw Error("with this shift, " + status.message());
  }

  void perform_op(const T* x, T* y) const {
    factor().solve(detail::vector_at(x, rows()), detail::vector_at(y, rows()));
  }

  /// By Sylvester's law of inertia, if B is positive definite.
  std::int32_t eigenvalues_below_shift() const { return factor().inertia().negative; }

  const Factorization<T>& factor() const { return solver_.factor(); }

 private:
  detail::Pencil<T> pencil_;
  std::vector<T> shifted_;
  SymmetricSolver<T> solver_;
  bool is_generalized_ = false;
};

/// B = F F^T with F = P^T L, for SymGEigsSolver in its Cholesky mode.
template <Scalar T = double, int UpLo = Eigen::Lower>
class SparseCholesky {
 public:
  using Scalar = T;

  template <class B>
  explicit SparseCholesky(const Eigen::SparseMatrixBase<B>& b, const AnalysisOptions& options = {})
      : SparseCholesky(detail::copy_of<T>(b.derived()), options) {}

  Eigen::Index rows() const { return factor_.plan().size(); }
  Eigen::Index cols() const { return rows(); }

  /// After a NumericalIssue, status() has the cause and the solves throw.
  Spectra::CompInfo info() const {
    return status_ ? Spectra::CompInfo::Successful : Spectra::CompInfo::NumericalIssue;
  }
  Status status() const { return status_; }

  /// y = F^-1 x and y = F^-T x.
  void lower_triangular_solve(const T* x, T* y) const { solve(Stage::P, Stage::L, x, y); }
  void upper_triangular_solve(const T* x, T* y) const { solve(Stage::Lt, Stage::Pt, x, y); }

  const Cholesky<T>& factor() const { return factor_; }

 private:
  SparseCholesky(const SparseMatrix<T>& b, const AnalysisOptions& options)
      : factor_(detail::plan_for<UpLo>(b.pattern(), options), {.threads = options.threads}),
        status_(factor_.factorize(b.values())) {}

  void solve(Stage first, Stage second, const T* x, T* y) const {
    const std::span<T> result = detail::vector_at(y, rows());
    factor_.solve(first, detail::vector_at(x, rows()), result);
    factor_.solve(second, result, result);
  }

  Cholesky<T> factor_;
  Status status_;
};

}  // namespace symplan::spectra
