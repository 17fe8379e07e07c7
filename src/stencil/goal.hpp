// When a solve stops, for every back end.
#pragma once

#include <algorithm>
#include <cstdint>

#include <symplan/stencil.hpp>

namespace symplan {

/// advance(steps) takes so many steps, and returns the largest change in the last of them.
template <class Advance>
StencilResult pursue(const StencilGoal& goal, const Advance& advance) {
  StencilResult result;
  while (!result.converged && result.steps < goal.max_steps) {
    const std::int64_t steps = std::min(goal.interval, goal.max_steps - result.steps);
    result.change = advance(steps);
    result.steps += steps;
    result.converged = result.change <= goal.tolerance;
  }
  return result;
}

}  // namespace symplan
