#include "bench/support/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace symplan::bench {
namespace {

double infinity_norm(std::span<const double> vector) {
  double norm = 0;
  for (const double value : vector) norm = std::max(norm, std::abs(value));
  return norm;
}

/// Calls visit(row, column, value) for the entries of both triangles.
template <class Visit>
void for_each_mirrored_entry(const Matrix& half, Visit visit) {
  half.for_each_entry([&](std::int32_t i, std::int32_t j, std::int32_t entry) {
    visit(i, j, half.values[entry]);
    if (i != j) visit(j, i, half.values[entry]);
  });
}

}  // namespace

Matrix transposed(const Matrix& matrix) {
  Matrix result{std::vector<std::int32_t>(matrix.starts.size()), matrix.rows, matrix.values};
  for (const std::int32_t row : matrix.rows) ++result.starts[row + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());

  std::vector<std::int32_t> next = result.starts;
  matrix.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    const std::int32_t place = next[row]++;
    result.rows[place] = column;
    result.values[place] = matrix.values[entry];
  });
  return result;
}

std::vector<double> random_vector(std::size_t size) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> vector(size);
  for (double& value : vector) value = uniform(random);
  return vector;
}

double backward_error(const Matrix& half, std::span<const double> x, std::span<const double> b) {
  if (!std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); }))
    return std::numeric_limits<double>::infinity();

  const std::size_t size = half.size();
  std::vector<double> row_sums(size);
  for_each_mirrored_entry(half, [&](std::int32_t row, std::int32_t /*column*/, double value) {
    row_sums[row] += std::abs(value);
  });
  const double matrix_norm = infinity_norm(row_sums);

  double worst = 0;
  for (std::size_t first = 0; first < x.size(); first += size) {
    const auto solution = x.subspan(first, size), right_side = b.subspan(first, size);
    std::vector<double> residual(right_side.begin(), right_side.end());
    for_each_mirrored_entry(half, [&](std::int32_t row, std::int32_t column, double value) {
      residual[row] -= value * solution[column];
    });
    const double scale = matrix_norm * infinity_norm(solution) + infinity_norm(right_side);
    worst = std::max(worst, infinity_norm(residual) / scale);
  }
  return worst;
}

}  // namespace symplan::bench
