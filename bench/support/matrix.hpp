// The plain arrays that every contender starts from, and the check of its answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace symplan::bench {

/// A square matrix in sorted compressed columns.
struct Matrix {
  std::vector<std::int32_t> starts, rows;
  std::vector<double> values;

  std::int32_t size() const { return static_cast<std::int32_t>(starts.size()) - 1; }

  /// Calls visit(row, column, entry) for each entry, in order.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (std::int32_t column = 0; column < size(); ++column)
      for (std::int32_t entry = starts[column]; entry < starts[column + 1]; ++entry)
        visit(rows[entry], column, entry);
  }
};

Matrix transposed(const Matrix& matrix);

/// The same numbers in [-1, 1] on every call.
std::vector<double> random_vector(std::size_t size);

/// The largest |b - A x| / (|A| |x| + |b|), in the infinity norm, over the columns of x and b.
/// `half` is either triangle of the symmetric A. Infinite if x is not finite.
double backward_error(const Matrix& half, std::span<const double> x, std::span<const double> b);

}  // namespace symplan::bench
