#include "src/cli/backward_error.hpp"

#include <algorithm>
#include <cmath>

#include "src/vector_sizes.hpp"
#include "symbolic/memory.hpp"

namespace symplan::cli {
namespace {

// Products of doubles cannot overflow in this type, and its rounding hides no residual.
using Wide = long double;

template <class Vector>
Wide largest_magnitude(const Vector& vector) {
  typename Vector::value_type largest = 0;
  for (const auto value : vector) largest = std::max(largest, std::abs(value));
  return largest;
}

Wide infinity_norm(const SparseMatrix<double>& a) {
  const double unit = unit_of(a.values()), scale = 1 / unit;
  symbolic::Array<double> row_sums(a.rows());
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t /*column*/, std::int32_t entry) {
    row_sums[row] += std::abs(a.values()[entry]) * scale;
  });
  return unit * largest_magnitude(row_sums);
}

}  // namespace

double backward_error(const SparseMatrix<double>& a, MatrixView<const double> b,
                      MatrixView<const double> x) {
  const Wide a_norm = infinity_norm(a);
  Wide worst = 0;
  symbolic::Array<Wide> residual;
  for (std::int64_t k = 0; k < b.columns(); ++k) {
    residual.assign(b.column(k).begin(), b.column(k).end());
    a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
      residual[row] -= Wide{a.values()[entry]} * x(column, k);
    });
    const Wide scale = a_norm * largest_magnitude(x.column(k)) + largest_magnitude(b.column(k));
    if (scale > 0) worst = std::max(worst, largest_magnitude(residual) / scale);
  }
  return static_cast<double>(worst);
}

}  // namespace symplan::cli
