// One row of an approximation A ~ L U, in which L has a unit diagonal and U holds the pivots.
//
// A row is spread out in a dense array, and meets whole rows without a search. The row of L ends
// with its diagonal, which keeps A's entry; the row of U begins with it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "symbolic/lists.hpp"

namespace symplan::numeric {

/// The rows of a triangle, and their values.
template <class T>
struct TriangleRows {
  const symbolic::Index *starts, *columns;
  T* values;

  symbolic::Offset first(symbolic::Index row) const { return starts[row]; }
  symbolic::Offset last(symbolic::Index row) const { return starts[row + 1] - 1; }
  symbolic::Offset length(symbolic::Index row) const { return last(row) - first(row) + 1; }

  /// Whether it is faster to look up a few entries in a row than to read it. If every row that
  /// meets a dense one read all of it, the time would be quadratic.
  bool dwarfs(symbolic::Index row, symbolic::Offset few) const { return length(row) > 32 * few; }

  /// Zero if it is not stored.
  T entry(symbolic::Index row, symbolic::Index column) const {
    const symbolic::Offset at =
        std::lower_bound(columns + first(row), columns + last(row), column) - columns;
    return columns[at] == column ? values[at] : 0;
  }
};

/// Below this share of its diagonal entry, a pivot is only rounding.
template <class T>
inline constexpr T kLeastPivot = std::numeric_limits<T>::epsilon();

/// ILU(0), in place. The fill lands in places of `dense` that this row never reads.
template <class T>
void incomplete_lu_row(symbolic::Index i, TriangleRows<T> l, TriangleRows<T> u, T* dense) {
  for (auto ij = l.first(i); ij < l.last(i); ++ij) dense[l.columns[ij]] = l.values[ij];
  for (auto ik = u.first(i); ik <= u.last(i); ++ik) dense[u.columns[ik]] = u.values[ik];
  for (auto ij = l.first(i); ij < l.last(i); ++ij) {
    const auto j = l.columns[ij];
    const T multiplier = l.values[ij] = dense[j] / u.values[u.first(j)];
    if (u.dwarfs(j, l.last(i) - ij + u.length(i))) {
      const auto update = [&](symbolic::Index k) { dense[k] -= multiplier * u.entry(j, k); };
      std::for_each(l.columns + ij + 1, l.columns + l.last(i), update);
      std::for_each(u.columns + u.first(i), u.columns + u.last(i) + 1, update);
    } else {
      for (auto jk = u.first(j) + 1; jk <= u.last(j); ++jk)
        dense[u.columns[jk]] -= multiplier * u.values[jk];
    }
  }
  for (auto ik = u.first(i); ik <= u.last(i); ++ik) u.values[ik] = dense[u.columns[ik]];
}

/// Symmetric Gauss-Seidel, in place: U is A's upper triangle, and l_ij = a_ij / a_jj.
template <class T>
void gauss_seidel_row(symbolic::Index i, TriangleRows<T> l, TriangleRows<T> u) {
  for (auto ij = l.first(i); ij < l.last(i); ++ij) l.values[ij] /= u.values[u.first(l.columns[ij])];
}

/// L L^T x = b, where each row of L needs the one before, and has a reciprocal on the diagonal.
/// That link stays in a register. It also carries whatever is not finite to x[0], so the result
/// tells whether all of x is finite. b and x may be the same array.
template <class T>
bool solve_chain(TriangleRows<T> l, symbolic::Index size, const T* b, T* x) {
  T found = x[0] = b[0] * l.values[0];
  for (symbolic::Index i = 1; i < size; ++i) {
    const auto link = l.last(i) - 1;
    T rest = b[i];
    for (auto ij = l.first(i); ij < link; ++ij) rest -= l.values[ij] * x[l.columns[ij]];
    found = x[i] = (rest - l.values[link] * found) * l.values[link + 1];
  }
  T carried = 0;
  for (symbolic::Index i = size - 1; i > 0; --i) {
    const auto link = l.last(i) - 1;
    found = x[i] = (x[i] - carried) * l.values[link + 1];
    carried = l.values[link] * found;
    for (auto ij = link - 1; ij >= l.first(i); --ij) x[l.columns[ij]] -= l.values[ij] * found;
  }
  return std::isfinite(x[0] = (x[0] - carried) * l.values[0]);
}

}  // namespace symplan::numeric
