#include "src/cli/structure.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace symplan::cli {
namespace {

// Walking the columns meets the entries of row i in the order in which column i holds its mirrors.
void find_symmetry(const SparseMatrix<double>& a, Structure& structure) {
  if (a.rows() != a.columns()) return;
  const auto starts = a.pattern().starts();
  const auto rows = a.pattern().indices();
  std::vector<std::int32_t> next(starts.begin(), starts.end());
  bool same_pattern = true;
  bool same_values = true;
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (!same_pattern) return;
    const std::int32_t mirror = next[row]++;
    same_pattern = mirror < starts[row + 1] && rows[mirror] == column;
    same_values = same_values && same_pattern && a.values()[mirror] == a.values()[entry];
  });
  structure.symmetric_pattern = same_pattern;
  structure.symmetric_values = same_values;
}

}  // namespace

Structure structure_of(const SparseMatrix<double>& a) {
  Structure structure;
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    const double value = a.values()[entry];
    if (row == column) ++structure.diagonal_entries;
    if (value == 0) ++structure.stored_zeros;
    if (!std::isfinite(value)) ++structure.not_finite_entries;
    structure.lower_bandwidth = std::max(structure.lower_bandwidth, row - column);
    structure.upper_bandwidth = std::max(structure.upper_bandwidth, column - row);
  });
  find_symmetry(a, structure);
  return structure;
}

}  // namespace symplan::cli
