// The kernels of the iterative methods, for the best instruction set that this processor has.
#pragma once

#include "symbolic/iterative/slices.hpp"

namespace symplan::numeric {

/// Each works on the given rows only. Except in `multiply`, an output may be one of the inputs.
template <class T>
struct VectorKernels {
  using Range = symbolic::Range;

  T (*dot)(Range rows, const T* u, const T* v);
  /// out = alpha u.
  void (*scale)(Range rows, T alpha, const T* u, T* out);
  /// out = u + alpha v. Returns out . w, where w may be out.
  T (*add_scaled)(Range rows, const T* u, T alpha, const T* v, T* out, const T* w);
  /// x += alpha p, and then p = z + beta p.
  void (*step_and_turn)(Range rows, T alpha, T beta, const T* z, T* p, T* x);
  /// y = A x on one chunk of rows. Returns x . y.
  T (*multiply)(Range rows, const symbolic::Slices& slices, const T* values, const T* x, T* y);
};

template <class T>
const VectorKernels<T>& best_vector_kernels();

}  // namespace symplan::numeric
