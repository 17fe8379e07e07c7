// Finds the entry of a dense matrix that is not finite.
#pragma once

#include <cmath>

#include <symplan/matrix_view.hpp>

#include "numeric/dense/kernels.hpp"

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

/// A value that is not finite always spoils a pivot, so it is sought only after a failure.
template <class T>
Status with_cause(Status failure, const numeric::Lower<const T>& a) {
  const Status cause = find_not_finite(a);
  return cause ? failure : cause;
}

}  // namespace symplan
