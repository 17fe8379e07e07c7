// Eigen's sparse solver concept, over any of symplan's factors and preconditioners.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <Eigen/SparseCore>

#include <symplan/adapters/eigen_views.hpp>
#include <symplan/error.hpp>
#include <symplan/options.hpp>
#include <symplan/sparse_matrix.hpp>
#include <symplan/subset.hpp>

namespace symplan::eigen::detail {

constexpr Triangle triangle_of(int up_lo) {
  if (up_lo == Eigen::Lower) return Triangle::lower;
  return up_lo == Eigen::Upper ? Triangle::upper : Triangle::both;
}

/// `Native` is symplan's own object. `Derived` supplies:
///   Stored<Matrix>                    the Eigen::SparseMatrix in whose form a Matrix is read
///   plan(pattern, options)            a Native without values
///   factorize_values(native, values)  a Status
///   solve_columns(native, b, x)
template <class Derived, class Native, class T, int UpLo, class Options>
class SolverBase : public Eigen::SparseSolverBase<Derived> {
 public:
  using Scalar = T;
  using RealScalar = T;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

  using Eigen::SparseSolverBase<Derived>::derived;
  using Eigen::SparseSolverBase<Derived>::_solve_impl;

  Eigen::Index rows() const { return pattern_.rows(); }
  Eigen::Index cols() const { return pattern_.columns(); }

  /// NumericalIssue after a fault in the values, and InvalidInput after a call that threw.
  Eigen::ComputationInfo info() const { return info_; }
  /// The cause and the place of a NumericalIssue.
  Status status() const { return status_.value_or(Status()); }

  const Native& native() const {
    if (!native_) throw Error("there is no plan: call analyzePattern or compute first");
    return *native_;
  }

  /// Discards the plan. UpLo takes the place of options.triangle.
  Derived& setOptions(const Options& options) {
    options_ = options;
    native_.reset();
    status_.reset();
    return derived();
  }

  /// Keeps the plan if the pattern is the one last analyzed.
  template <class Matrix>
  Derived& analyzePattern(const Eigen::EigenBase<Matrix>& matrix) {
    analyze(arrays_of(matrix));
    return derived();
  }

  /// Throws unless the matrix has the analyzed pattern, or a subset of it.
  template <class Matrix>
  Derived& factorize(const Eigen::EigenBase<Matrix>& matrix) {
    forget_factor();
    static_cast<void>(native());
    const auto arrays = arrays_of(matrix);
    const std::span<const T> values = arrays.values();
    if (arrays.has_pattern(pattern_))
      factor(values);
    else
      factor(subset_.on(pattern_, options_.triangle,
                        {arrays.pattern(), {values.begin(), values.end()}}));
    return derived();
  }

  template <class Matrix>
  Derived& compute(const Eigen::EigenBase<Matrix>& matrix) {
    const auto arrays = arrays_of(matrix);
    analyze(arrays);
    factor(arrays.values());
    return derived();
  }

  /// Eigen evaluates solve(b) through this, and a sparse b through a few dense columns at a time.
  template <class Rhs, class Destination>
  void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Destination>& x) const {
    require_factor();
    solve_through_views<T>(b.derived(), x.derived(), [&](auto b_view, auto x_view) {
      Derived::solve_columns(*native_, b_view, x_view);
    });
  }

 protected:
  // Calls out of order throw in every build, so Eigen's assertion has nothing to catch.
  SolverBase() { this->m_isInitialized = true; }

  void require_factor() const {
    if (!status_) throw Error("there is no factor: call factorize or compute first");
    if (!*status_) throw Error("there is no factor: " + status_->message());
  }

 private:
  template <class Matrix>
  static auto arrays_of(const Eigen::EigenBase<Matrix>& matrix) {
    return CompressedArrays<typename Derived::template Stored<Matrix>>(matrix.derived());
  }

  // Whatever goes wrong next, the previous matrix's factor must not pass for the new one's.
  void forget_factor() {
    status_.reset();
    info_ = Eigen::InvalidInput;
  }

  template <class Arrays>
  void analyze(const Arrays& arrays) {
    forget_factor();
    if (!native_ || !arrays.has_pattern(pattern_)) {
      native_.reset();
      pattern_ = arrays.pattern();
      options_.triangle = triangle_of(UpLo);
      native_.emplace(derived().plan(pattern_, options_));
    }
    info_ = Eigen::Success;
  }

  void factor(std::span<const T> values) {
    forget_factor();
    status_ = derived().factorize_values(*native_, values);
    info_ = *status_ ? Eigen::Success : Eigen::NumericalIssue;
  }

  Options options_;
  Pattern pattern_;
  SubsetValues<T> subset_;
  std::optional<Native> native_;
  std::optional<Status> status_;  // of the last factorization, if it ran to its end
  Eigen::ComputationInfo info_ = Eigen::Success;
};

}  // namespace symplan::eigen::detail
