// Finds the faults in a dense matrix's values that are not faults of a pivot.
#pragma once

#include <algorithm>
#include <cmath>

#include <symplan/matrix_view.hpp>

#include "numeric/dense/kernels.hpp"
#include "src/value_faults.hpp"

namespace symplan {

/// The place is the one in the caller's array.
template <class T>
Status find_not_finite(const numeric::Lower<const T>& a) {
  for (std::int32_t j = 0; j < a.size; ++j)
    for (std::int32_t i = j; i < a.size; ++i)
      if (!std::isfinite(a(i, j)))
        return {StatusCode::not_finite, a.is_transposed ? j : i, a.is_transposed ? i : j};
  return {};
}

template <class T>
Status find_not_finite(MatrixView<const T> w) {
  for (std::int32_t j = 0; j < w.columns(); ++j)
    for (std::int32_t i = 0; i < w.rows(); ++i)
      if (!std::isfinite(w(i, j))) return {StatusCode::not_finite, i, j};
  return {};
}

/// An entry that differs from its mirror by more than rounding, or else one that is not finite.
template <class T>
Status find_not_symmetric(MatrixView<const T> a) {
  // The mirrors of a few columns share their cache lines.
  constexpr std::int32_t kColumns = 16;
  const auto root = [&](std::int32_t j) { return std::sqrt(std::abs(a(j, j))); };
  for (std::int32_t first = 0; first < a.rows(); first += kColumns)
    for (std::int32_t i = first + 1; i < a.rows(); ++i)
      for (std::int32_t j = first; j < std::min(first + kColumns, i); ++j) {
        if (a(i, j) == a(j, i)) [[likely]]
          continue;
        const T scale = std::max(std::abs(a(i, j)), root(i) * root(j));
        if (std::abs(a(i, j) - a(j, i)) < kSymmetryTolerance<T> * scale) continue;
        const Status cause = find_not_finite(a);
        return cause ? Status(StatusCode::not_symmetric, j, i) : cause;
      }
  return {};
}

/// A value that is not finite always spoils a pivot, so it is sought only after a failure.
template <class T>
Status with_cause(Status failure, const numeric::Lower<const T>& a) {
  const Status cause = find_not_finite(a);
  return cause ? failure : cause;
}

}  // namespace symplan
