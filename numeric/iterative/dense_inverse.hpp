// The inverse of a small dense matrix.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <symplan/matrix_view.hpp>

#include "symbolic/lists.hpp"

namespace symplan::numeric {

/// Gauss-Jordan elimination with row exchanges, which destroys `a`. Returns the first column that
/// has no pivot or that overflows, or else kNone.
template <class T>
symbolic::Index invert(MatrixView<T> a, MatrixView<T> inverse) {
  using symbolic::Index;
  constexpr T kRounding = 4 * std::numeric_limits<T>::epsilon();
  const auto size = static_cast<Index>(a.rows());
  for (Index j = 0; j < size; ++j)
    for (Index i = 0; i < size; ++i) inverse(i, j) = i == j ? 1 : 0;

  for (Index k = 0; k < size; ++k) {
    const std::span<T> multipliers = a.column(k);
    const auto best = std::max_element(multipliers.begin() + k, multipliers.end(),
                                       [](T x, T y) { return std::abs(x) < std::abs(y); }) -
                      multipliers.begin();
    std::swap(multipliers[k], multipliers[best]);
    if (multipliers[k] == 0 || !std::isfinite(multipliers[k])) return k;

    const auto eliminate = [&](std::span<T> column) {
      std::swap(column[k], column[best]);
      const T quotient = column[k] / multipliers[k];
      for (Index i = 0; i < size; ++i) {
        // What is left of a total cancellation must not pass for a pivot.
        const T rest = column[i] - multipliers[i] * quotient;
        column[i] = std::abs(rest) < kRounding * std::abs(column[i]) ? 0 : rest;
      }
      column[k] = quotient;
    };
    for (Index j = k + 1; j < size; ++j) eliminate(a.column(j));
    for (Index j = 0; j < size; ++j) eliminate(inverse.column(j));
  }

  for (Index j = 0; j < size; ++j)
    for (const T entry : inverse.column(j))
      if (!std::isfinite(entry)) return j;
  return symbolic::kNone;
}

}  // namespace symplan::numeric
