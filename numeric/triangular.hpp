// A triangle's numbers, and the solves that use them.
#pragma once

#include <span>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "numeric/runner.hpp"
#include "numeric/scratch_pool.hpp"
#include "symbolic/triangular/analysis.hpp"

namespace symplan::numeric {

/// The table that a symbolic::Source points into.
template <class T>
class TriangleValues {
 public:
  explicit TriangleValues(const symbolic::TriangularAnalysis& analysis);

  /// Sums repeats and inverts the diagonal. Returns the first unknown whose diagonal has no finite
  /// reciprocal other than 0, else kNone.
  Index assign(std::span<const T> values);
  void assign(const TriangleValues& other);

  const T* data() const { return table_.data(); }

  /// Solves column by column, for the unknowns of a reach. `dense` holds b, and is left as zeros.
  void solve_by_columns(std::span<const Index> reach, T* dense, T* x) const;

 private:
  const symbolic::TriangularAnalysis& analysis_;
  Buffer<T> table_;
};

/// The one triangular executor: a Substitution with its cells.
template <class T>
class Substituter {
 public:
  Substituter(const symbolic::Substitution& plan, int threads, Runner runner = &run);

  /// Returns whether all the values that it takes are finite.
  bool load(const TriangleValues<T>& values);

  /// Returns whether x is finite. b and x may be the same array.
  bool solve(MatrixView<const T> b, MatrixView<T> x) const;

 private:
  const symbolic::Substitution& plan_;
  int threads_;
  Runner runner_;
  const Kernels<T>& kernels_;
  Buffer<T> cells_;
  mutable ScratchPool<std::byte> runner_scratch_;
};

extern template class TriangleValues<double>;
extern template class TriangleValues<float>;
extern template class Substituter<double>;
extern template class Substituter<float>;

}  // namespace symplan::numeric
