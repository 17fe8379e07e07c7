#include "numeric/singularity.hpp"

#include <algorithm>
#include <cmath>

namespace symplan::numeric {
namespace {

using symbolic::kNone;

// In units of epsilon. Rounding leaves a singular matrix with unit diagonal an eigenvalue under 1.
constexpr double kLeastEigenvalue = 8;

// In float, the next eigenvalues are too near for one step to be sure.
template <class T>
constexpr int kSteps = std::is_same_v<T, float> ? 2 : 1;

// A fixed number in [0, 1) that has no pattern from one index to the next.
double scattered(std::uint32_t index) {
  std::uint32_t bits = (index + 1) * 0x9E3779B1U;
  bits = (bits ^ bits >> 15) * 0x85EBCA77U;
  return bits * 0x1p-32;
}

// Inverse iteration on B = S^-1 A S^-1, where S^2 is A's diagonal. With y = B^-1 u, the Rayleigh
// quotient u^T y / y^T y is never below B's least eigenvalue, and is close to one that is noise.
// The loop holds b = S u and x = S^-1 y, for which A x = b.
template <class T>
double least_eigenvalue_bound(const Factor<T>& factor, std::span<T> workspace) {
  const Index n = factor.analysis().tree.size();
  T* const b = workspace.data();
  T* const x = b + n;
  factor.for_each_pivot([&](Index unknown, T entry, T /*reciprocal*/) {
    b[unknown] = std::sqrt(entry) * static_cast<T>(scattered(unknown));
  });
  for (int step = 1;; ++step) {
    if (!factor.solve({b, n, 1}, {x, n, 1}, workspace.subspan(2 * Offset{n})).solved()) return 0;
    double product = 0;
    double square = 0;
    factor.for_each_pivot([&](Index unknown, double entry, T /*reciprocal*/) {
      product += static_cast<double>(b[unknown]) * x[unknown];
      square += entry * x[unknown] * x[unknown];
    });
    if (step == kSteps<T>) return product / square;
    factor.for_each_pivot([&, scale = 1 / std::sqrt(square)](Index unknown, T entry, T) {
      b[unknown] = static_cast<T>(scale * entry * x[unknown]);
    });
  }
}

}  // namespace

// If A z = 0 with z_j = 1, rounding leaves d_j at about epsilon times the sum of a_ii z_i^2 over
// j's subtree. That is small against a_jj if z is even after scaling, and small against the
// subtree's trace if z is even as it stands, as in a Laplacian however its weights are graded.
template <class T>
bool SingularityTest<T>::doubts(const Factor<T>& factor) const {
  const double noise = threshold_ * kLeastEigenvalue * kEpsilon;
  const PivotLosses<T>& losses = factor.losses();
  const double small = std::max(std::sqrt(kEpsilon), noise * factor.analysis().tree.size());
  return losses.against_diagonal * small > 1 || losses.against_trace * noise > 1;
}

template <class T>
Index SingularityTest<T>::dependent_unknown(const Factor<T>& factor, std::span<T> workspace) const {
  const double noise = threshold_ * kLeastEigenvalue * kEpsilon;
  if (noise == 0 || least_eigenvalue_bound(factor, workspace) > noise) return kNone;

  Index weakest = kNone;
  factor.for_each_pivot([&](Index unknown, T entry, T reciprocal) {
    if (entry * reciprocal == factor.losses().against_diagonal) weakest = unknown;
  });
  return weakest;
}

template class SingularityTest<double>;
template class SingularityTest<float>;

}  // namespace symplan::numeric
