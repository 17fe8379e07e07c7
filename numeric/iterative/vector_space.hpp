// Arithmetic on whole vectors of one length.
#pragma once

#include <cmath>
#include <limits>

#include "numeric/iterative/chunks.hpp"
#include "numeric/iterative/vector_kernels.hpp"

namespace symplan::numeric {

/// Runs the VectorKernels of the same names on all rows.
template <class T>
class VectorSpace {
 public:
  VectorSpace(Index size, int threads) : size_(size), chunks_(size, kCyclesPerRow, threads) {}

  std::size_t size() const { return size_; }

  double dot(const T* u, const T* v) const {
    return chunks_.sum([&](Range rows) { return kernels_.dot(rows, u, v); });
  }
  void scale(double alpha, const T* u, T* out) const {
    chunks_.for_each([&](Range rows) { kernels_.scale(rows, alpha, u, out); });
  }
  double add_scaled(const T* u, double alpha, const T* v, T* out, const T* w) const {
    return chunks_.sum([&](Range rows) { return kernels_.add_scaled(rows, u, alpha, v, out, w); });
  }
  void step_and_turn(double alpha, double beta, const T* z, T* p, T* x) const {
    chunks_.for_each([&](Range rows) { kernels_.step_and_turn(rows, alpha, beta, z, p, x); });
  }

  /// |u|, given u . u. If that has overflowed or lost digits to underflow, it sums again, scaled.
  double norm(const T* u, double square) const {
    using Limits = std::numeric_limits<T>;
    constexpr double kLeastSafe = Limits::min() / Limits::epsilon() / Limits::epsilon();
    if (std::isnan(square) || (square >= kLeastSafe && std::isfinite(square)))
      return std::sqrt(square);
    double largest = 0, sum = 0;
    for (const double entry : std::span(u, size_)) largest = std::max(largest, std::abs(entry));
    if (largest == 0) return 0;
    for (const double entry : std::span(u, size_)) sum += (entry / largest) * (entry / largest);
    return largest * std::sqrt(sum);
  }

 private:
  static constexpr double kCyclesPerRow = 1.5;

  std::size_t size_;
  Chunks chunks_;
  const VectorKernels<T>& kernels_ = best_vector_kernels<T>();
};

}  // namespace symplan::numeric
