#include "bench/support/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <sstream>
#include <stdexcept>

namespace symplan::bench {
namespace {

constexpr double kMaxBackwardError = 1e-13;

double infinity_norm(std::span<const double> vector) {
  double norm = 0;
  for (const double value : vector) norm = std::max(norm, std::abs(value));
  return norm;
}

/// Calls visit(row, column, value) for the entries of the matrix that `half` stands for.
template <class Visit>
void for_each_value(const Matrix& half, Shape shape, Visit visit) {
  half.for_each_entry([&](std::int32_t i, std::int32_t j, std::int32_t entry) {
    visit(i, j, half.values[entry]);
    if (shape == Shape::symmetric && i != j) visit(j, i, half.values[entry]);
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

Matrix mirrored(const Matrix& lower) {
  const Matrix upper = transposed(lower);
  Matrix whole{{0}, {}, {}};
  for (std::int32_t column = 0; column < lower.size(); ++column) {
    for (const Matrix* half : {&upper, &lower})
      for (std::int32_t entry = half->starts[column]; entry < half->starts[column + 1]; ++entry) {
        if (half == &upper && upper.rows[entry] == column) continue;
        whole.rows.push_back(half->rows[entry]);
        whole.values.push_back(half->values[entry]);
      }
    whole.starts.push_back(static_cast<std::int32_t>(whole.rows.size()));
  }
  return whole;
}

std::vector<double> random_vector(std::size_t size) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> vector(size);
  for (double& value : vector) value = uniform(random);
  return vector;
}

std::vector<double> unwritten_vector(std::size_t size) {
  return std::vector(size, std::numeric_limits<double>::quiet_NaN());
}

std::vector<double> residual(const Matrix& half, Shape shape, std::span<const double> x,
                             std::span<const double> b) {
  std::vector<double> result(b.begin(), b.end());
  for_each_value(half, shape, [&](std::int32_t row, std::int32_t column, double value) {
    result[row] -= value * x[column];
  });
  return result;
}

double backward_error(const Matrix& half, Shape shape, std::span<const double> x,
                      std::span<const double> b) {
  if (!std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); }))
    return HUGE_VAL;

  const std::size_t size = half.size();
  std::vector<double> row_sums(size);
  for_each_value(half, shape, [&](std::int32_t row, std::int32_t /*column*/, double value) {
    row_sums[row] += std::abs(value);
  });
  const double matrix_norm = infinity_norm(row_sums);

  double worst = 0;
  for (std::size_t first = 0; first < x.size(); first += size) {
    const auto solution = x.subspan(first, size), right_side = b.subspan(first, size);
    const double scale = matrix_norm * infinity_norm(solution) + infinity_norm(right_side);
    if (std::isinf(scale)) return HUGE_VAL;
    worst = std::max(worst, infinity_norm(residual(half, shape, solution, right_side)) / scale);
  }
  return worst;
}

double checked_backward_error(const Matrix& half, Shape shape, std::span<const double> x,
                              std::span<const double> b) {
  const double worst = backward_error(half, shape, x, b);
  if (worst <= kMaxBackwardError) return worst;
  std::ostringstream message;
  message << "wrong answer, with a backward error of " << worst;
  throw std::runtime_error(message.str());
}

}  // namespace symplan::bench
