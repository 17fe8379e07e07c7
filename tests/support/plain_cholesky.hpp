// The standard for the fast factorization: dense, short, and in extended precision.
#pragma once

#include <span>
#include <vector>

#include "tests/support/matrices.hpp"

namespace symplan::testing {

/// P (A + shift I) P^T = L D L^T, for an A that stores its lower triangle.
class PlainCholesky {
 public:
  PlainCholesky(const SparseMatrix<double>& a, std::span<const int> permutation, double shift = 0)
      : n_(a.rows()), cells_(n_, std::vector<long double>(n_)) {
    std::vector<int> place(n_);
    for (int k = 0; k < n_; ++k) place[permutation[k]] = k;
    for (const auto [row, column, value] : entries_of(a))
      cells_[std::max(place[row], place[column])][std::min(place[row], place[column])] += value;

    for (int i = 0; i < n_ && failed_column_ < 0; ++i) {
      std::vector<long double>& row = cells_[i];
      for (int j = 0; j < i; ++j)
        for (int p = 0; p < j; ++p) row[j] -= row[p] * cells_[j][p];
      row[i] += shift;
      for (int j = 0; j < i; ++j) {
        row[i] -= row[j] * row[j] / cells_[j][j];
        row[j] /= cells_[j][j];
      }
      if (!(row[i] > 0)) failed_column_ = permutation[i];
    }
  }

  double unit_lower(int i, int j) const { return i == j ? 1 : static_cast<double>(cells_[i][j]); }
  double diagonal(int j) const { return static_cast<double>(cells_[j][j]); }
  /// In the caller's numbering; -1 if every pivot is positive.
  int failed_column() const { return failed_column_; }

 private:
  int n_;
  std::vector<std::vector<long double>> cells_;
  int failed_column_ = -1;
};

}  // namespace symplan::testing
