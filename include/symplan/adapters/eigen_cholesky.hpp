// A drop-in for Eigen::SimplicialLLT.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include <symplan/adapters/eigen_solver_base.hpp>
#include <symplan/cholesky.hpp>

namespace symplan::eigen {

/// P A P^-1 = L L^T. Eigen::NaturalOrdering makes P the identity; any other ordering leaves the
/// choice to symplan.
template <class Matrix, int Half = Eigen::Lower,
          class EigenOrdering = Eigen::AMDOrdering<typename Matrix::StorageIndex>>
class SimplicialLLT : public detail::SolverBase<SimplicialLLT<Matrix, Half, EigenOrdering>,
                                                Cholesky<typename Matrix::Scalar>,
                                                typename Matrix::Scalar, Half, AnalysisOptions> {
  using T = typename Matrix::Scalar;
  friend typename SimplicialLLT::SolverBase;

 public:
  using MatrixType = Matrix;
  using StorageIndex = typename Matrix::StorageIndex;
  using CholMatrixType = Eigen::SparseMatrix<T, Eigen::ColMajor, StorageIndex>;
  using Permutation = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, StorageIndex>;
  using MatrixL = Eigen::TriangularView<const CholMatrixType, Eigen::Lower>;
  using MatrixU =
      Eigen::TriangularView<const typename CholMatrixType::AdjointReturnType, Eigen::Upper>;
  enum { UpLo = Half };

  SimplicialLLT() = default;
  explicit SimplicialLLT(const MatrixType& matrix) { this->compute(matrix); }

  /// Later factorizations take offset + scale a_jj for each diagonal entry a_jj.
  SimplicialLLT& setShift(T offset, T scale = 1) {
    offset_ = offset;
    scale_ = scale;
    return *this;
  }

  const Permutation& permutationP() const { return permutation_; }
  const Permutation& permutationPinv() const { return inverse_permutation_; }

  /// The first of these three calls after a factorization copies L out.
  MatrixL matrixL() const { return MatrixL(lower()); }
  MatrixU matrixU() const { return MatrixU(lower().adjoint()); }
  T determinant() const { return Eigen::numext::abs2(lower().diagonal().prod()); }

 private:
  template <class Input>
  using Stored = Matrix;

  Cholesky<T> plan(const Pattern& pattern, AnalysisOptions options) {
    if (std::is_same_v<EigenOrdering, Eigen::NaturalOrdering<StorageIndex>>)
      options.ordering = Ordering::natural;
    const CholeskyPlan plan = analyze_cholesky(pattern, options);
    inverse_permutation_.resize(plan.size());
    std::ranges::copy(plan.permutation(), inverse_permutation_.indices().data());
    permutation_ = inverse_permutation_.inverse();
    return Cholesky<T>(plan, {.threads = options.threads});
  }

  Status factorize_values(Cholesky<T>& factor, std::span<const T> values) {
    lower_.reset();
    if (scale_ == 1) return factor.factorize(values, offset_);
    std::vector<T> scaled(values.begin(), values.end());
    factor.plan().pattern().for_each_entry([&](auto row, auto column, auto entry) {
      if (row == column) scaled[entry] *= scale_;
    });
    return factor.factorize(scaled, offset_);
  }

  static void solve_columns(const Cholesky<T>& factor, MatrixView<const T> b, MatrixView<T> x) {
    factor.solve(b, x);
  }

  const CholMatrixType& lower() const {
    this->require_factor();
    const std::scoped_lock lock(lower_mutex_);
    if (!lower_) {
      const SparseMatrix<T> l = this->native().export_llt().lower;
      lower_.emplace(Eigen::Map<const Eigen::SparseMatrix<T, Eigen::ColMajor, std::int32_t>>(
          l.rows(), l.columns(), l.pattern().entries(), l.pattern().starts().data(),
          l.pattern().indices().data(), l.values().data()));
    }
    return *lower_;
  }

  T offset_ = 0;
  T scale_ = 1;
  Permutation permutation_, inverse_permutation_;
  mutable std::mutex lower_mutex_;
  mutable std::optional<CholMatrixType> lower_;
};

}  // namespace symplan::eigen
