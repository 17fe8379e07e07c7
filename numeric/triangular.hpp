// A triangle's numbers, and the solves that use them.
#pragma once

#include <span>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "numeric/runner.hpp"
#include "numeric/scratch_pool.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::numeric {

/// What the values hold on the diagonal.
enum class Diagonal { entries, reciprocals, unread };

/// The one triangular executor: a Substitution with its cells. Unread diagonal entries are ones.
template <class T>
class Substituter {
 public:
  /// `rows` are those from which the plan was made, with any sources.
  Substituter(const symbolic::Substitution& plan, const symbolic::SortedRows& rows, int threads,
              Runner runner = &run);

  /// Takes the values that the sources name. Returns the first unknown whose diagonal entry has no
  /// finite reciprocal other than 0, else kNone.
  Index load(const T* values, Diagonal diagonal);
  void load(const Substituter& other);
  /// Writes each place's value, or reciprocal on the diagonal, to values[positions[place]].
  void unload(std::span<const Index> positions, T* values) const;
  bool has_finite_values() const { return kernels_.all_finite(cells_.data(), plan_.cells); }

  /// Returns whether x is finite. b and x may be the same array.
  bool solve(MatrixView<const T> b, MatrixView<T> x) const;
  /// For an x that goes on into another solve, which passes on whatever is not finite.
  void solve_unchecked(MatrixView<const T> b, MatrixView<T> x) const { run_tasks(b, x); }

 private:
  bool run_tasks(MatrixView<const T> b, MatrixView<T> x) const;

  const symbolic::Substitution& plan_;
  const symbolic::SortedRows& rows_;
  int threads_;
  Runner runner_;
  const Kernels<T>& kernels_;
  Buffer<T> cells_;
  mutable ScratchPool<std::byte> runner_scratch_;
};

extern template class Substituter<double>;
extern template class Substituter<float>;

// The two solves below need no plan. Their values have reciprocals on the diagonal, and they return
// whether x is finite.

/// b and x may be the same array.
template <class T>
bool solve_by_rows(const symbolic::LowerTriangle& triangle, const T* values, const T* b, T* x) {
  const symbolic::SortedRows& rows = triangle.rows;
  const symbolic::StepOrder order = triangle.order;
  T zero = 0;  // or NaN, once an x is not finite
  Offset place = 0;
  for (Index step = 0; step < order.size; ++step) {
    T rest = b[order(step)];
    for (; rows.columns()[place] != step; ++place)
      rest -= values[rows.source(place)] * x[order(rows.columns()[place])];
    const T found = x[order(step)] = rest * values[rows.source(place++)];
    zero += 0 * found;
  }
  return zero == 0;
}

/// For the unknowns of a reach, with the values by columns. `dense` holds b, and is left as zeros.
template <class T>
bool solve_by_columns(const symbolic::Dependents& dependents, const T* values, bool is_reversed,
                      std::span<const Index> reach, T* dense, T* x) {
  const Offset* const starts = dependents.rows.starts.data();
  const Index* const rows = dependents.rows.items.data();
  const T* const reciprocals = values + dependents.diagonal_position(0);
  const symbolic::StepOrder places{symbolic::count_of(reach), is_reversed};

  T zero = 0;
  for (Index step = 0; step < places.size; ++step) {
    const Index column = reach[places(step)];
    const T known = x[places(step)] = std::exchange(dense[column], 0) * reciprocals[column];
    zero += 0 * known;
    for (Offset at = starts[column]; at < starts[column + 1]; ++at)
      dense[rows[at]] -= values[at] * known;
  }
  return zero == 0;
}

}  // namespace symplan::numeric
