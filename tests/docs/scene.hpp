// The names that the manual's code takes for granted.
#pragma once

#include <iostream>  // for the manual's code

#include "tests/support/checks.hpp"

namespace symplan::testing {

/// A positive definite system whose solution is known. `a` stores both triangles.
struct Scene {
  SparseMatrix<double> a = pitfall("full_general");
  Pattern pattern = a.pattern();
  std::span<const double> values = a.values();
  const int n = a.rows();
  std::vector<double> b = pitfall_vector("full_general.b");
  std::vector<double> x = std::vector<double>(n);
  std::vector<int> b_rows{4};
  std::vector<double> b_values{1};

  static void check_solution(std::span<const double> found) {
    check_close(found, pitfall_vector("full_general.x"));
  }

  Cholesky<double> factored() const {
    Cholesky<double> factor(analyze_cholesky(pattern));
    REQUIRE(factor.factorize(values));
    return factor;
  }

  /// Copies of b side by side.
  std::vector<double> columns(int count) const {
    std::vector<double> cells;
    while (count-- > 0) cells.insert(cells.end(), b.begin(), b.end());
    return cells;
  }

  std::vector<double> dense(int copies = 1) const {
    std::vector<double> cells(std::size_t{1} * n * n * copies);
    for (int k = 0; k < copies; ++k)
      for (const auto [row, column, value] : entries_of(a))
        cells[(k * n + column) * n + row] = value;
    return cells;
  }
};

}  // namespace symplan::testing
