// A Matrix, as Eigen sees it.
#pragma once

#include <Eigen/SparseCore>
#include <iterator>

#include "bench/support/matrix.hpp"

namespace symplan::bench {

/// With Eigen::RowMajor, the arrays are read as compressed rows.
template <int kOrder>
Eigen::Map<const Eigen::SparseMatrix<double, kOrder>> eigen_view(const Matrix& matrix) {
  return {matrix.size(),        matrix.size(),      std::ssize(matrix.values),
          matrix.starts.data(), matrix.rows.data(), matrix.values.data()};
}

}  // namespace symplan::bench
