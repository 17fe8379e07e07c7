// The vector kernels of the best instruction set that this processor has.
#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <limits>

#include <symplan/matrix_view.hpp>

#include "numeric/extremes.hpp"
#include "symbolic/analysis.hpp"

namespace symplan::symbolic {
struct Substitution;
}

namespace symplan::numeric {

using symbolic::Index;

/// The signs that some pivots may have. By default all must be positive.
template <class T>
struct PivotSigns {
  bool are_free = false;
  const T* expected = nullptr;  // +1 or -1 for each pivot, and a spare vector

  PivotSigns from(Index pivot) const { return {are_free, expected ? expected + pivot : nullptr}; }
  /// Positive if the value has a sign that this pivot may have.
  T oriented(Index pivot, T value) const {
    return expected ? expected[pivot] * value : are_free ? std::abs(value) : value;
  }
};

/// How pivots are taken in the plan's order, and which fail.
template <class T>
struct PivotPolicy {
  T loss_limit;              // of |a_jj / d_j|
  PivotSigns<T> signs = {};  // in the order of Structure::pivots
  T signed_shift = 0;
  /// Unless `replaced` is null, sign d < threshold makes d = sign replacement, and is counted.
  T threshold = 0, replacement = 0;
  std::atomic<Index>* replaced = nullptr;
};

/// How pivots are chosen by value, each within its block's square, and where the choices go.
template <class T>
struct PivotSearch {
  const Index* unknowns;  // in the order of Structure::pivots
  const T* scales;        // by unknown; magnitudes are compared in diag(scales) A diag(scales)
  T floor;                // a pivot is raised to this if none reaches it
  std::atomic<Index>& raised;
  symbolic::Local* order;  // these three as in PivotChoices
  T* couplings;
  Index* permutation;
};

template <class T>
struct FactorContext {
  const symbolic::Structure& structure;
  const symbolic::Layout& layout;
  const T* values;
  T shift;
  const PivotPolicy<T>& policy;
  T* cells;
  T* pool;
  T* stack;                                // the worker's own
  const PivotSearch<T>* search = nullptr;  // null if pivots are taken in order
};

/// What the tests for a singular matrix need to know of some pivots d_j. All are magnitudes.
template <class T>
struct PivotSummary {
  bool all_positive = true;  // once oriented, and finite
  T greatest_loss = 0;       // of a_jj / d_j
  T greatest_reciprocal = 0;
  T greatest_entry = 0;  // of a_jj
  T trace = 0;           // the sum of a_jj
  T least_reciprocal = std::numeric_limits<T>::infinity();
};

/// The largest magnitudes that a solve has met; infinite for a value that is not finite.
template <class T>
struct SolveSizes {
  std::atomic<T> b = 0, x = 0;
};

/// The part of a solve to carry out: all of it, the solve with L, or the solve with L^T.
enum class Sweep { whole, forward, backward };

template <class T>
struct SolveContext {
  const symbolic::Structure& structure;
  const symbolic::SolveMaps& maps;
  const symbolic::Layout& layout;
  const T* cells;
  Sweep sweep;
  MatrixView<const T> b;
  MatrixView<T> x;
  symbolic::Numbering numbering;  // of both
  T* areas;                       // the kernel's `width` scalars for each place
  const char* reached;            // by cluster; null if all are
  SolveSizes<T>& sizes;
  const symbolic::Local* order = nullptr;  // these two as in PivotChoices, or null
  const T* couplings = nullptr;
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
  PivotSummary<T> (*summarize_pivots)(const T* diagonal, const T* reciprocals, int count,
                                      PivotSigns<T>);
  bool (*all_finite)(const T* values, symbolic::Offset count);
  /// One task of a triangular solve. Returns whether all that it found is finite, but for a plan
  /// that is cached it leaves that check to the caller.
  bool (*substitute)(const symbolic::Substitution&, symbolic::Index task, const T* cells,
                     const T* b, T* x);
  /// x = L x or x = L^T x, in place, for x in the order of P. The scratch has blocks.tallest()
  /// scalars and a spare vector. `order` is as in PivotChoices, or null; it applies to the columns
  /// of L and not to its rows.
  void (*multiply)(const symbolic::ColumnBlocks& blocks, const T* cells,
                   const symbolic::Local* order, bool transposed, T* x, T* scratch);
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
