// What the drop-ins for Eigen's two simplicial factorizations share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include <symplan/adapters/eigen_solver_base.hpp>
#include <symplan/factorization.hpp>

namespace symplan::eigen::detail {

/// `Derived` supplies:
///   factorization()  the symplan::Factorization that its Native holds
///   copy_out()       the Copied that matrixL() and its like refer to
template <class Derived, class Native, class Matrix, int Half, class EigenOrdering>
class SimplicialBase
    : public SolverBase<Derived, Native, typename Matrix::Scalar, Half, AnalysisOptions> {
  using T = typename Matrix::Scalar;
  friend typename SimplicialBase::SolverBase;

 public:
  using MatrixType = Matrix;
  using StorageIndex = typename Matrix::StorageIndex;
  using CholMatrixType = Eigen::SparseMatrix<T, Eigen::ColMajor, StorageIndex>;
  using VectorType = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  using Permutation = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, StorageIndex>;
  enum { UpLo = Half };

  /// Later factorizations take offset + scale a_jj for each diagonal entry a_jj.
  Derived& setShift(T offset, T scale = 1) {
    offset_ = offset;
    scale_ = scale;
    return this->derived();
  }

  const Permutation& permutationP() const { return permutation_; }
  const Permutation& permutationPinv() const { return inverse_permutation_; }

  T determinant() const {
    this->require_factor();
    const Factorization<T>& factor = this->derived().factorization();
    const auto size = static_cast<T>(std::exp(factor.log_determinant()));
    return factor.inertia().negative % 2 == 0 ? size : -size;
  }

 protected:
  struct Copied {
    Copied(const SparseMatrix<T>& l, std::span<const T> d)
        : lower(Eigen::Map<const Eigen::SparseMatrix<T, Eigen::ColMajor, std::int32_t>>(
              l.rows(), l.columns(), l.pattern().entries(), l.pattern().starts().data(),
              l.pattern().indices().data(), l.values().data())),
          diagonal(VectorType::Map(d.data(), std::ssize(d))) {}

    CholMatrixType lower;
    VectorType diagonal;
  };

  const Copied& copied() const {
    this->require_factor();
    const std::scoped_lock lock(copied_mutex_);
    if (!copied_) copied_.emplace(this->derived().copy_out());
    return *copied_;
  }

 private:
  template <class Input>
  using Stored = Matrix;

  Native plan(const Pattern& pattern, AnalysisOptions options) {
    if (std::is_same_v<EigenOrdering, Eigen::NaturalOrdering<StorageIndex>>)
      options.ordering = Ordering::natural;
    const CholeskyPlan plan = analyze_cholesky(pattern, options);
    inverse_permutation_.resize(plan.size());
    std::ranges::copy(plan.permutation(), inverse_permutation_.indices().data());
    permutation_ = inverse_permutation_.inverse();
    return Native(plan, {.threads = options.threads});
  }

  Status factorize_values(Native& factor, std::span<const T> values) {
    copied_.reset();
    if (scale_ == 1) return factor.factorize(values, offset_);
    scaled_.assign(values.begin(), values.end());
    factor.plan().pattern().for_each_entry([&](auto row, auto column, auto entry) {
      if (row == column) scaled_[entry] *= scale_;
    });
    return factor.factorize(scaled_, offset_);
  }

  static void solve_columns(const Native& factor, MatrixView<const T> b, MatrixView<T> x) {
    factor.solve(b, x);
  }

  T offset_ = 0;
  T scale_ = 1;
  std::vector<T> scaled_;
  Permutation permutation_, inverse_permutation_;
  mutable std::mutex copied_mutex_;
  mutable std::optional<Copied> copied_;
};

}  // namespace symplan::eigen::detail
