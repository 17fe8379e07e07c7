// Tells how far a downdate can lower the least eigenvalue, from the work on its path alone.
//
// Let S^2 be the diagonal of A, and B = S^-1 A S^-1. A downdate adds z z^T / |t| to B^-1, where
// z = S A^-1 w, so the norm of B^-1 rises by at most |z|^2 / |t|. To find z would take a solve. But
// if A is bordered by a few random rows (S u)^T, the rotations that keep those rows of L up to date
// leave -u^T z in w, and the mean of its square is |z|^2.
#pragma once

#include <algorithm>
#include <cmath>

#include "numeric/factor.hpp"
#include "numeric/updates/kernels.hpp"

namespace symplan::numeric {

template <class T>
class Probes {
 public:
  explicit Probes(Index size) : rows_(size, Contents::any), diagonal_(size, Contents::any) {}

  /// The border of L, by column; null until it is drawn.
  Border<T>* border() const { return tests_ >= kTestsBeforeDrawing ? rows_.data() : nullptr; }
  void drop() { tests_ = 0; }

  /// Drawing costs about as much as a few tests for a singular matrix, so it waits for as many.
  void note_test(const Factor<T>& factor, std::span<T> test_workspace) {
    if (border()) return;
    if (++tests_ == kTestsBeforeDrawing) draw(factor, test_workspace);
  }

  void note_entry(Index column, T entry) {
    if (border()) growth_ = std::max<double>(growth_, entry / diagonal_.data()[column]);
  }

  /// A bound on |z|^2 / |t|, for a vector that has left the factor.
  double rise(const Carried<T>& vector) const {
    if (!border()) return HUGE_VAL;
    double sum = 0;
    for (const double product : vector.border) sum += product * product;
    return kSafety * growth_ * sum / kBorderRows / std::abs(vector.t);
  }

 private:
  static constexpr int kTestsBeforeDrawing = 4;
  // A mean of 8 squares is this far under its expectation less than once in a million times.
  static constexpr double kSafety = 64;

  void draw(const Factor<T>& factor, std::span<T> workspace) {
    const Index n = factor.size();
    T* const diagonal = diagonal_.data();
    factor.for_each_column([&](Index column, T entry, T) { diagonal[column] = entry; });
    growth_ = 1;
    const MatrixView<T> row(workspace.data(), n, 1);
    for (int k = 0; k < kBorderRows; ++k) {
      for (Index j = 0; j < n; ++j) {
        const double even = scattered(static_cast<std::uint32_t>(j) * kBorderRows + k) - 0.5;
        row(j, 0) = static_cast<T>(even * std::sqrt(12.0 * diagonal[j]));  // u has variance 1
      }
      if (!factor.substitute(Sweep::forward, row, row, workspace.subspan(n)).solved())
        return drop();
      factor.multiply_by_d(/*inverted=*/true, row.data());
      for (Index j = 0; j < n; ++j) rows_.data()[j][k] = row(j, 0);
    }
  }

  Buffer<Border<T>> rows_;
  Buffer<T> diagonal_;  // S^2, as it was when the border was drawn
  double growth_ = 1;   // the most by which an a_jj has been multiplied since
  int tests_ = 0;
};

}  // namespace symplan::numeric
