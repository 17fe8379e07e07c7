// What a method sees of a solve. The driver hands it a true residual r, scaled to a norm near 1,
// and takes back a correction d with A d ~ r. So no method meets the scale of b, and none can
// report convergence.
#pragma once

#include <symplan/iterative.hpp>

#include "numeric/iterative/vector_space.hpp"

namespace symplan::iterative {

/// Why a solve cannot go on. With no cause, it can.
struct Fault {
  IterativeCode code = IterativeCode::converged;
  const char* cause = nullptr;

  explicit operator bool() const { return cause != nullptr; }
};

inline constexpr Fault kNotFinite{
    IterativeCode::breakdown,
    "breakdown: the matrix or the preconditioner gave a value that is not finite"};

template <class T>
struct Cycle {
  void count_iteration(double relative_residual) {
    ++iterations;
    if (options.callback && !options.callback(iterations, relative_residual))
      fault = {IterativeCode::stopped, "stopped by the callback"};
  }

  /// Counts an iteration that left a residual of this norm, and says whether to take another.
  bool goes_on_after(double norm) {
    count_iteration(norm * unit);
    return !fault && norm > goal && iterations < options.max_iterations;
  }

  void apply(const LinearMap<T>& map, const T* in, T* out) const {
    map.apply({in, space.size()}, {out, space.size()});
  }

  const LinearMap<T>& a;
  const LinearMap<T>& preconditioner;
  const IterativeOptions& options;
  numeric::VectorSpace<T> space;

  std::int64_t iterations = 0;
  Fault fault = {};
  double first_norm = 1;  // of r
  double goal = 0;        // the norm at which the cycle ends
  double unit = 1;        // the relative residual that a norm of 1 stands for
};

}  // namespace symplan::iterative
