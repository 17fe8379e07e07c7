// What can be said of a matrix without factoring it.
#pragma once

#include <cstdint>

#include <symplan/sparse_matrix.hpp>

namespace symplan::cli {

struct Structure {
  std::int64_t diagonal_entries = 0;
  std::int64_t stored_zeros = 0;
  std::int64_t not_finite_entries = 0;
  std::int32_t lower_bandwidth = 0;
  std::int32_t upper_bandwidth = 0;
  bool symmetric_pattern = false;
  /// The pattern is symmetric, and each value equals its mirror exactly.
  bool symmetric_values = false;
};

/// A is in sorted compressed columns, without repeats.
Structure structure_of(const SparseMatrix<double>& a);

}  // namespace symplan::cli
