// One row of each approximation A ~ L U, in which L has a unit diagonal and U holds the pivots.
//
// A row is spread out in a dense array, so no kernel searches for an entry. The row of L ends with
// its diagonal, whose value is never read; the row of U begins with it.
#pragma once

#include "symbolic/lists.hpp"

namespace symplan::numeric {

/// The rows of a triangle, and their values.
template <class T>
struct TriangleRows {
  const symbolic::Offset* starts;
  const symbolic::Index* columns;
  T* values;

  symbolic::Offset first(symbolic::Index row) const { return starts[row]; }
  symbolic::Offset last(symbolic::Index row) const { return starts[row + 1] - 1; }
};

/// Row j without its diagonal, times a dense vector. Separate sums keep the additions from waiting.
template <class T>
T row_times(TriangleRows<T> l, symbolic::Index j, const T* dense) {
  constexpr int kSums = 4;
  T sums[kSums] = {};
  auto jk = l.first(j);
  for (; jk + kSums <= l.last(j); jk += kSums)
    for (int k = 0; k < kSums; ++k) sums[k] += l.values[jk + k] * dense[l.columns[jk + k]];
  for (; jk < l.last(j); ++jk) sums[0] += l.values[jk] * dense[l.columns[jk]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// IC(0): u_ji = a_ij - sum of l_jk u_ki, and l_ij = u_ji / u_jj. U is stored transposed, on L's
/// pattern, and starts as A. `dense` is all zeros before and after.
template <class T>
void incomplete_cholesky_row(symbolic::Index i, TriangleRows<T> l, T* u_transposed, T shift,
                             T* dense) {
  T pivot = u_transposed[l.last(i)] * (1 + shift);
  for (auto ij = l.first(i); ij < l.last(i); ++ij) {
    const auto j = l.columns[ij];
    T entry = u_transposed[ij];
    // The first entry of a row has no earlier ones to meet.
    if (ij > l.first(i)) entry -= row_times(l, j, dense);
    dense[j] = u_transposed[ij] = entry;
    l.values[ij] = entry / u_transposed[l.last(j)];
    pivot -= l.values[ij] * entry;
  }
  u_transposed[l.last(i)] = pivot;
  for (auto ij = l.first(i); ij < l.last(i); ++ij) dense[l.columns[ij]] = 0;
}

/// ILU(0), in place. The fill lands in places of `dense` that this row never reads.
template <class T>
void incomplete_lu_row(symbolic::Index i, TriangleRows<T> l, TriangleRows<T> u, T* dense) {
  for (auto ij = l.first(i); ij < l.last(i); ++ij) dense[l.columns[ij]] = l.values[ij];
  for (auto ik = u.first(i); ik <= u.last(i); ++ik) dense[u.columns[ik]] = u.values[ik];
  for (auto ij = l.first(i); ij < l.last(i); ++ij) {
    const auto j = l.columns[ij];
    const T multiplier = l.values[ij] = dense[j] / u.values[u.first(j)];
    for (auto jk = u.first(j) + 1; jk <= u.last(j); ++jk)
      dense[u.columns[jk]] -= multiplier * u.values[jk];
  }
  for (auto ik = u.first(i); ik <= u.last(i); ++ik) u.values[ik] = dense[u.columns[ik]];
}

/// Symmetric Gauss-Seidel, in place: U is A's upper triangle, and l_ij = a_ij / a_jj.
template <class T>
void gauss_seidel_row(symbolic::Index i, TriangleRows<T> l, TriangleRows<T> u) {
  for (auto ij = l.first(i); ij < l.last(i); ++ij) l.values[ij] /= u.values[u.first(l.columns[ij])];
}

}  // namespace symplan::numeric
