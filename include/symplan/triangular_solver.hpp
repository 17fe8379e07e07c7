// The executor for triangular systems.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <symplan/error.hpp>
#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>
#include <symplan/triangular_plan.hpp>

namespace symplan {

/// values[k] belongs to row rows[k].
template <Scalar T>
struct SparseVector {
  std::vector<std::int32_t> rows;
  std::vector<T> values;
};

/// Solves T x = b for the values last set. Any number of threads may call the const members at
/// once. Every solve throws if no values are set, if b is not finite, or if x would overflow.
template <Scalar T = double>
class TriangularSolver {
 public:
  explicit TriangularSolver(const TriangularPlan& plan, ExecutorOptions options = {});

  const TriangularPlan& plan() const;

  /// Copies the values; values[p] belongs to entry p of the analyzed pattern.
  Status set_values(std::span<const T> values);
  /// The same, but throws unless the matrix has the analyzed pattern.
  Status set_values(const SparseMatrix<T>& matrix);

  /// b and x may be the same array. After the first call these allocate nothing.
  void solve(std::span<const T> b, std::span<T> x) const;
  void solve(MatrixView<const T> b, MatrixView<T> x) const;

  /// b_values[k] belongs to the k-th row given to analyze_reach, and x_values[k] to
  /// reach.rows()[k]. The first call after set_values() gathers the values that the reach needs.
  void solve(const ReachPlan& reach, std::span<const T> b_values, std::span<T> x_values) const;

  /// For a pattern of b that is used once. x's rows are the reach, ascending.
  SparseVector<T> solve_sparse(Indices b_rows, std::span<const T> b_values) const;
  /// The same, into an x whose memory is used again.
  void solve_sparse(const Indices& b_rows, std::span<const T> b_values, SparseVector<T>& x) const;

 private:
  struct State;
  detail::Copyable<State> state_;
};

extern template class TriangularSolver<double>;
extern template class TriangularSolver<float>;

}  // namespace symplan
