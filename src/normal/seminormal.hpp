// The corrected seminormal equations: each step solves with the factor of the product, but takes
// its residual from B = W^1/2 A itself, so the product's rounding errors only slow the steps down.
#pragma once

#include <limits>

#include <symplan/normal_equations.hpp>

#include "src/normal/weighted_matrix.hpp"
#include "symbolic/pool.hpp"

namespace symplan::normal {

/// Checks no sizes and no call order; LeastSquares does.
template <class T>
class Seminormal {
 public:
  Seminormal(const NormalPlan& plan, int threads, double tolerance);

  /// No weights means ones. A fault of the product names one of its lines.
  Status factorize(std::span<const T> values, std::span<const T> weights, T damping);
  /// Writes x only if the fit's error is within the tolerance.
  LeastSquaresFit solve(std::span<const T> b, std::span<T> x) const;

  /// Whether a line of B is not zero, and yet its square nearly is.
  bool is_too_small(Index line) const;

  const NormalCholesky<T>& factor() const { return factor_; }
  const Pattern& pattern() const { return factor_.normal_plan().pattern(); }
  /// Whether the product is B B^T.
  bool by_rows() const { return by_rows_; }
  double tolerance() const { return tolerance_; }

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

  struct Vectors {
    Vectors& vectors(const Seminormal& owner) {
      for (auto* vector : {&x, &step, &rest}) vector->resize(owner.pattern().columns());
      for (auto* vector : {&b, &y, &residual, &spare}) vector->resize(owner.pattern().rows());
      rounded.resize(owner.scales_.size());
      return *this;
    }

    symbolic::Array<double> x, step, rest;
    symbolic::Array<double> b, residual, spare;  // the first two are weighted
    symbolic::Array<double> y;                   // x = B^T y, if the product is B B^T
    symbolic::Array<T> rounded;
  };

  // A copy starts with no scratch.
  struct Scratch : symbolic::Pool<Vectors> {
    Scratch() = default;
    Scratch(const Scratch& /*other*/) {}
  };

  void solve_product(std::span<double> v, std::span<T> rounded) const;
  Status test_factor();
  double take_right_side(std::span<const T> b, std::span<double> scaled) const;
  void add_to_step(Vectors& v) const;
  void find_step(Vectors& v) const;
  double size_of(std::span<const double> x) const;
  double size_from(std::span<const double> b) const;
  LeastSquaresFit refine(Vectors& v) const;

  NormalCholesky<T> factor_;
  WeightedMatrix<T> matrix_;
  bool by_rows_;
  double tolerance_;
  double damping_ = 0;
  symbolic::Array<double> scales_, inverse_scales_;  // the roots of the product's diagonal
  double least_eigenvalue_ = 1;                      // of the product scaled by them; an estimate
  mutable Scratch scratch_;
};

extern template class Seminormal<double>;
extern template class Seminormal<float>;

}  // namespace symplan::normal
