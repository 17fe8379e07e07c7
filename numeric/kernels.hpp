// The vector kernels of the best instruction set that this processor has.
#pragma once

#include <array>
#include <atomic>

#include <symplan/matrix_view.hpp>

#include "symbolic/analysis.hpp"

namespace symplan::symbolic {
struct Substitution;
}

namespace symplan::numeric {

template <class T>
struct FactorContext {
  const symbolic::Structure& structure;
  const symbolic::Layout& layout;
  const T* values;
  T shift;
  T* cells;
  T* pool;
  T* stack;  // the worker's own
};

/// What the tests for a singular matrix need to know of some pivots d_j.
template <class T>
struct PivotSummary {
  bool all_positive = true;  // and finite
  T greatest_loss = 0;       // of a_jj / d_j
  T greatest_reciprocal = 0;
  T greatest_entry = 0;  // of a_jj
  T trace = 0;           // the sum of a_jj
};

/// The largest magnitudes that a solve has met; infinite for a value that is not finite.
template <class T>
struct SolveSizes {
  std::atomic<T> b = 0, x = 0;
};

template <class T>
void raise_to(std::atomic<T>& greatest, T value) {
  T seen = greatest;
  while (value > seen && !greatest.compare_exchange_weak(seen, value)) {
  }
}

template <class T>
struct SolveContext {
  const symbolic::Structure& structure;
  const symbolic::SolveMaps& maps;
  const symbolic::Layout& layout;
  const T* cells;
  MatrixView<const T> b;
  MatrixView<T> x;
  T* areas;             // the kernel's `width` scalars for each place
  const char* reached;  // by cluster; null if all are
  SolveSizes<T>& sizes;
};

template <class T>
struct SolveKernel {
  int width;  // the most columns that it solves at once
  void (*run_step)(const SolveContext<T>&, const symbolic::SolveStep&);
};

template <class T>
struct Kernels {
  int lanes;
  void (*run_factor_step)(const FactorContext<T>&, const symbolic::FactorStep&);
  PivotSummary<T> (*summarize_pivots)(const T* diagonal, const T* reciprocals, int count);
  bool (*all_finite)(const T* values, symbolic::Offset count);
  /// One task of a triangular solve. Returns whether all that it found is finite, but for a plan
  /// that is cached it leaves that check to the caller.
  bool (*substitute)(const symbolic::Substitution&, symbolic::Index task, const T* cells,
                     const T* b, T* x);
  std::array<SolveKernel<T>, 4> solvers;  // by width, the first for one column

  /// The narrowest that takes this many columns, or else the widest.
  const SolveKernel<T>& solver_for(std::int64_t columns) const {
    for (const SolveKernel<T>& solver : solvers)
      if (solver.width >= columns) return solver;
    return solvers.back();
  }
};

template <class T>
const Kernels<T>& best_kernels();

}  // namespace symplan::numeric
