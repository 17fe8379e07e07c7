// The dense kernels of the best instruction set that this processor has.
#pragma once

#include <cmath>
#include <limits>

#include "symbolic/dense/plan.hpp"
#include "symbolic/threads.hpp"

namespace symplan::numeric {

using symbolic::Extent;
using symbolic::Index;
using symbolic::Offset;

/// Up to this size, a batch has a matrix in each lane.
inline constexpr int kLargestInLanes = 32;

/// The caller's triangle, seen as a lower one. In a batch it is the first, and others follow.
template <class T>
struct Lower {
  T* data;
  Index size;
  Offset stride;
  bool is_transposed;

  Offset row_step() const { return is_transposed ? stride : 1; }
  Offset column_step() const { return is_transposed ? 1 : stride; }
  T& operator()(Offset row, Offset column) const {
    return data[row * row_step() + column * column_step()];
  }
  Lower in_batch(Offset k) const { return {data + k * size * stride, size, stride, is_transposed}; }
  Lower<const T> as_const() const { return {data, size, stride, is_transposed}; }
};

/// The same form as a sparse front has: a_jj, 1 / d_j, and unit L in slivers.
template <class T>
struct DenseFront {
  const symbolic::DensePlan& plan;
  T* diagonal;
  T* reciprocals;
  T* cells;
};

/// A pivot needs no further test if it exceeds these shares of its a_jj and of the trace together.
template <class T>
struct PivotFloor {
  T of_entry, of_trace;

  /// The part that all pivots share. Neither a negative trace nor a tiny one lets a bad pivot pass.
  T least(T trace) const { return std::abs(trace) * of_trace + std::numeric_limits<T>::min(); }
};

/// Code for one size and triangle. Returns false, and writes nothing, if a pivot is in doubt.
template <class T>
using UnrolledFactor = bool (*)(T* a, Offset stride, PivotFloor<T>);

/// One column of b and of x for each matrix of a batch.
template <class T>
struct BatchColumns {
  const T* b;
  T* x;
  Offset b_stride, x_stride;
};

/// Gets the number of a matrix that a batch kernel left untouched, because it was in doubt.
using Deferral = symbolic::Callback<Offset>;

template <class T>
struct DenseKernels {
  int lanes;
  /// Null if the size has none.
  UnrolledFactor<T> (*unrolled_for)(Index size, bool is_transposed);
  void (*run_step)(const DenseFront<T>&, const Lower<const T>& a, const symbolic::FactorStep&);
  /// From a Cholesky factor to the front. Strips are loaded in order, onto a diagonal of zeros.
  void (*load_strip)(const DenseFront<T>&, const Lower<const T>& factor, Index strip);
  void (*store_strip)(const DenseFront<T>&, const Lower<T>& factor, Index strip);

  void (*solve_column)(const Lower<const T>& factor, T* x);
  /// For `solve_width` right-hand sides, stored row after row.
  void (*solve_rows)(const Lower<const T>& factor, T* x);
  int solve_width;

  void (*factor_batch)(const Lower<T>& first, Extent matrices, PivotFloor<T>, Deferral);
  void (*solve_batch)(const Lower<const T>& first, Extent matrices, const BatchColumns<T>&,
                      T growth_weight, Deferral);
};

template <class T>
const DenseKernels<T>& best_dense_kernels();

}  // namespace symplan::numeric
