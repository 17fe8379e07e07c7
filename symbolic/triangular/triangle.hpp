// Any triangular system, seen as a lower one.
#pragma once

#include <symplan/options.hpp>

#include "symbolic/sorted_rows.hpp"

namespace symplan::symbolic {

/// Step k of a substitution finds unknown k of a lower triangle, or n - 1 - k of an upper one.
struct StepOrder {
  Index size = 0;
  bool is_reversed = false;

  /// From a step to its unknown, or back.
  Index operator()(Index k) const { return is_reversed ? size - 1 - k : k; }
};

/// Rows and columns are steps, so each row ends with its diagonal.
struct LowerTriangle {
  StepOrder order;
  SortedRows rows;
};

/// From the rows of a lower triangle, or of an upper one.
LowerTriangle lower_triangle_of(const SortedRows& rows, Side side);
/// From the lines of a pattern. `half` is the lower or the upper one.
LowerTriangle lower_triangle_of(const SortedRows& lines, bool is_csr, Triangle half,
                                bool is_transposed);

/// The same entries by columns, in the caller's numbering: the dependency DAG.
struct Dependents {
  /// By columns, the values are those of the edges and then those of the diagonal.
  Index diagonal_position(Index unknown) const { return count_of(rows.items) + unknown; }

  Lists<Index> rows;          // in the order of their steps
  RawArray<Index> positions;  // among the values by columns, for each place of the triangle
  /// Whether a column's first row has all its other rows, as in a Cholesky factor. A search for
  /// the reach then needs only that one edge.
  Array<char> first_covers_rest;
};

Dependents dependents_of(const LowerTriangle& triangle);

}  // namespace symplan::symbolic
