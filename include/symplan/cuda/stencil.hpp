// Jacobi's method on the device, with the bits and the errors of symplan::JacobiStencil.
#pragma once

#include <cstdint>

#include <symplan/cuda/memory.hpp>
#include <symplan/owned.hpp>
#include <symplan/stencil.hpp>

namespace symplan::cuda {

/// An operand has all points in one column, or nx rows and ny nz columns. The first call allocates
/// one more grid on the device, and one for each operand that is on the host.
template <Scalar T = double>
class JacobiStencil {
 public:
  explicit JacobiStencil(GridShape shape, ExecutorOptions options = {}, Stream stream = nullptr);

  const GridShape& shape() const;

  /// Takes so many steps, in place.
  void run(Operand<T> u, std::int64_t steps);
  void run(Operand<T> u, Operand<const T> source, std::int64_t steps);

  /// Takes steps until the goal is met or they run out. Either way, u holds the last one.
  StencilResult solve(Operand<T> u, const StencilGoal& goal);
  StencilResult solve(Operand<T> u, Operand<const T> source, const StencilGoal& goal);

 private:
  struct State;
  detail::Owned<State> state_;
};

extern template class JacobiStencil<double>;
extern template class JacobiStencil<float>;

}  // namespace symplan::cuda
