// Triangular solves on the device, with the statuses and errors of symplan::TriangularSolver.
#pragma once

#include <cstdint>

#include <symplan/cuda/memory.hpp>
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>
#include <symplan/triangular_plan.hpp>

namespace symplan::cuda {

/// The device memory that a solver takes. Operands on the host need room for their copies too. It
/// needs no device.
template <Scalar T = double>
std::int64_t device_bytes(const TriangularPlan& plan);

/// After their first calls, set_values() and solve() allocate nothing unless they find a fault.
template <Scalar T = double>
class TriangularSolver {
 public:
  explicit TriangularSolver(const TriangularPlan& plan, ExecutorOptions options = {},
                            Stream stream = nullptr);

  const TriangularPlan& plan() const;

  /// Copies the values; value p belongs to entry p of the analyzed pattern.
  Status set_values(Operand<const T> values);
  /// The same, but throws unless the matrix has the analyzed pattern.
  Status set_values(const SparseMatrix<T>& matrix);

  /// b and x may be the same array. Throws if no values are set, if b is not finite, or if x would
  /// overflow.
  void solve(Operand<const T> b, Operand<T> x) const;

 private:
  struct State;
  detail::Owned<State> state_;
};

extern template class TriangularSolver<double>;
extern template class TriangularSolver<float>;

}  // namespace symplan::cuda
