// symplan's preconditioners, for Eigen's ConjugateGradient, BiCGSTAB and their like.
#pragma once

#include <cstdint>
#include <span>

#include <Eigen/SparseCore>

#include <symplan/adapters/eigen_solver_base.hpp>
#include <symplan/preconditioners.hpp>

namespace symplan::eigen {

/// Eigen's solvers do not tell a preconditioner which half of the matrix is stored, so UpLo does.
template <class Native, class Options, class T, int UpLo>
class Preconditioner : public detail::SolverBase<Preconditioner<Native, Options, T, UpLo>, Native,
                                                 T, UpLo, Options> {
  friend typename Preconditioner::SolverBase;

 public:
  using StorageIndex = std::int32_t;

  Preconditioner() = default;
  template <class Matrix>
  explicit Preconditioner(const Eigen::EigenBase<Matrix>& matrix) {
    this->compute(matrix);
  }

 private:
  template <class Matrix>
  using Stored = Eigen::SparseMatrix<T, Matrix::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor,
                                     typename Matrix::StorageIndex>;

  static Native plan(const Pattern& pattern, const Options& options) {
    return Native(pattern, options);
  }

  static Status factorize_values(Native& native, std::span<const T> values) {
    return native.factorize(values);
  }

  static void solve_columns(const Native& native, MatrixView<const T> b, MatrixView<T> x) {
    for (std::int64_t k = 0; k < b.columns(); ++k) native.solve(b.column(k), x.column(k));
  }
};

inline constexpr int kBothHalves = Eigen::Lower | Eigen::Upper;

template <class T, int UpLo = Eigen::Lower>
using IncompleteCholesky = Preconditioner<symplan::IncompleteCholesky<T>, SweepOptions, T, UpLo>;

template <class T, int UpLo = kBothHalves>
using IncompleteLU = Preconditioner<IncompleteLu<T>, SweepOptions, T, UpLo>;

template <class T, int UpLo = kBothHalves>
using SymmetricGaussSeidel =
    Preconditioner<symplan::SymmetricGaussSeidel<T>, SweepOptions, T, UpLo>;

template <class T, int UpLo = kBothHalves>
using Jacobi = Preconditioner<symplan::Jacobi<T>, JacobiOptions, T, UpLo>;

template <class T, int UpLo = kBothHalves>
using BlockJacobi = Preconditioner<symplan::BlockJacobi<T>, BlockJacobiOptions, T, UpLo>;

}  // namespace symplan::eigen
