// Tells a singular matrix from one that is only ill-conditioned, which pivots alone cannot.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <symplan/error.hpp>

#include "symbolic/lists.hpp"

namespace symplan::numeric {

using symbolic::Index;
using symbolic::Offset;

/// How far the worst pivots d_j have fallen.
template <class T>
struct PivotLosses {
  T against_diagonal = 0;    // the greatest a_jj / d_j
  T greatest_entry = 0;      // of the diagonal
  double against_trace = 0;  // at least the greatest (sum of a_ii over j's subtree) / d_j
  T least_reciprocal = std::numeric_limits<T>::infinity();
};

/// Whether d_j is positive and finite, and a_jj / d_j is under the limit.
template <class T>
bool is_sound(T entry, T reciprocal, T loss_limit) {
  return reciprocal > 0 && std::abs(entry * reciprocal) < loss_limit;
}

/// What is wrong with a pivot that has failed a test.
template <class T>
StatusCode pivot_fault(T entry, T reciprocal) {
  if (!std::isfinite(entry)) return StatusCode::not_finite;
  return reciprocal > 0 && std::isfinite(reciprocal) ? StatusCode::singular
                                                     : StatusCode::not_positive_definite;
}

/// The same for a pivot of either sign. `oriented` is 1 / d_j, made positive if its sign is
/// allowed.
template <class T>
StatusCode signed_pivot_fault(T entry, T oriented) {
  if (!std::isfinite(entry)) return StatusCode::not_finite;
  return std::isfinite(oriented) && oriented < 0 ? StatusCode::wrong_sign
                                                 : StatusCode::needs_pivoting;
}

/// Whether the rounding error of d_j is as large as A's largest entry.
inline bool has_grown(double largest_entry, double reciprocal, double loss_limit) {
  return largest_entry * std::abs(reciprocal) * loss_limit <= 1;
}

/// A fixed number in [0, 1) that has no pattern from one index to the next.
double scattered(std::uint32_t index);

/// A Factored type has size(), for_each_pivot(visit) with visit(unknown, a_jj, 1 / d_j), and
/// solve_column(b, x, workspace), which returns whether x is finite.
template <class T>
class SingularityTest {
 public:
  /// Of inverse iteration. In float, the next eigenvalues are too near for one step to be sure.
  static constexpr int kSteps = std::is_same_v<T, float> ? 2 : 1;

  /// `threshold` scales all tests; 0 turns them off.
  explicit SingularityTest(double threshold);

  /// The test for a factor that has gathered the rounding errors of this many rank-1 changes.
  SingularityTest after(Offset changes) const;

  /// A pivot fails at once if a_jj / d_j reaches this.
  T loss_limit() const { return loss_limit_; }
  /// An eigenvalue up to this, of the matrix scaled to a unit diagonal, is rounding error.
  double noise() const { return noise_; }
  /// A pivot under this share of its a_jj is in doubt.
  double small_share(Index size) const { return std::max(std::sqrt(kEpsilon), noise_ * size); }
  /// A solve is in doubt if max a_jj * max |x| / max |b|, times this, exceeds 1.
  double growth_weight() const { return threshold_ / kDoubtfulGrowth; }

  /// Whether the pivots of a factor, which all passed, call for margin().
  ///
  /// If A z = 0 with z_j = 1, rounding leaves d_j at about epsilon times the sum of a_ii z_i^2 over
  /// j's subtree. That is small against a_jj if z is even after scaling, and small against the
  /// subtree's trace if z is even as it stands, as in a Laplacian however its weights are graded.
  bool doubts(const PivotLosses<T>& losses, Index size) const {
    return losses.against_diagonal * small_share(size) > 1 || losses.against_trace * noise_ > 1;
  }
  /// The same for a solve. Some singular matrices have no small pivot, but then x gives them away.
  bool doubts_growth(double growth) const { return growth * growth_weight() > 1; }
  /// The same for a change of the factor that leaves at least `share` of A.
  bool doubts_change(T greatest_loss, double share, Index size) const {
    return greatest_loss * small_share(size) > 1 || share < std::sqrt(kEpsilon);
  }

  /// Whether a downdate that leaves this much of a_jj has cancelled over half of its digits.
  bool is_cancelled(T rest, T entry) const {
    return threshold_ > 0 && rest < threshold_ * std::sqrt(kEpsilon) * entry;
  }

  /// The least eigenvalue over the noise; the matrix is singular unless that exceeds 1. It costs
  /// a solve, and the workspace is the solve's and two columns more.
  template <class Factored>
  double margin(const Factored& factor, std::span<T> workspace) const {
    return noise_ == 0 ? HUGE_VAL : least_eigenvalue_bound(factor, workspace) / noise_;
  }

  /// Names the unknown that depends most on the others.
  template <class Factored>
  static Status singular(const Factored& factor) {
    Index weakest = 0;
    T greatest_loss = 0;
    factor.for_each_pivot([&](Index unknown, T entry, T reciprocal) {
      if (entry * reciprocal < greatest_loss) return;
      greatest_loss = entry * reciprocal;
      weakest = unknown;
    });
    return {StatusCode::singular, weakest, weakest};
  }

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
  // A singular matrix makes x grow by about 1 / epsilon, less what b lacks of the null vector.
  static constexpr double kDoubtfulGrowth = 1e-5 / kEpsilon;

  // Inverse iteration on B = S^-1 A S^-1, where S^2 is A's diagonal. With y = B^-1 u, the Rayleigh
  // quotient u^T y / y^T y is never below B's least eigenvalue, and is close to one that is noise.
  // The loop holds b = S u and x = S^-1 y, for which A x = b.
  template <class Factored>
  static double least_eigenvalue_bound(const Factored& factor, std::span<T> workspace) {
    const Offset n = factor.size();
    if (n == 0) return 1;
    T* const b = workspace.data();
    T* const x = b + n;
    factor.for_each_pivot([&](Index unknown, T entry, T /*reciprocal*/) {
      b[unknown] = std::sqrt(std::abs(entry)) * static_cast<T>(scattered(unknown));
    });
    for (int step = 1;; ++step) {
      if (!factor.solve_column(b, x, workspace.subspan(2 * n))) return 0;
      double product = 0;
      double square = 0;
      factor.for_each_pivot([&](Index unknown, double entry, T /*reciprocal*/) {
        product += static_cast<double>(b[unknown]) * x[unknown];
        square += entry * x[unknown] * x[unknown];
      });
      if (step == kSteps) return product / square;
      factor.for_each_pivot([&, scale = 1 / std::sqrt(square)](Index unknown, T entry, T) {
        b[unknown] = static_cast<T>(scale * entry * x[unknown]);
      });
    }
  }

  double threshold_;
  double noise_;
  T loss_limit_;
};

extern template class SingularityTest<double>;
extern template class SingularityTest<float>;

}  // namespace symplan::numeric
