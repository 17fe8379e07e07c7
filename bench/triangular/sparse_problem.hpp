// Sparse right-hand sides that reach a chosen share of a triangle's columns.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bench/support/matrix.hpp"

namespace symplan::bench {

inline constexpr std::array kReachPercents = {1, 30, 99};

struct SparseProblem {
  int percent = 0;
  /// Both ascending.
  std::vector<std::int32_t> b_rows, reach;
  std::vector<double> b_values;
};

/// Draws b's rows at random, the same on every call, until they reach about `percent` of `lower`.
SparseProblem sparse_problem(const Matrix& lower, int percent);

}  // namespace symplan::bench
