// Any triangular system, seen as a lower one.
#pragma once

#include <vector>

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Step k of a substitution finds unknown k of a lower triangle, or n - 1 - k of an upper one.
struct StepOrder {
  Index size = 0;
  bool is_reversed = false;

  /// From a step to its unknown, or back.
  Index operator()(Index k) const { return is_reversed ? size - 1 - k : k; }
};

/// A solver keeps its numbers in one table: the caller's values, a zero, and then for each step
/// the reciprocal of its diagonal. A source is a place in that table.
using Source = std::uint32_t;

/// Rows and columns are steps.
struct LowerTriangle {
  StepOrder order;
  Lists<Index> needs;     // the columns left of each diagonal, ascending, each once
  Array<Source> sources;  // for each of needs.items
  Array<Source> reciprocals;
  Source zero = 0;
};

/// Where the caller's entries go that are not plain needs.
struct EntryRoles {
  struct Repeat {
    Source first, again;
  };

  Array<Source> diagonals;  // of each step; the zero if it is missing
  Array<Repeat> repeats;
  Offset ignored = 0;
};

/// `half` is the lower or the upper one.
LowerTriangle lower_triangle_of(const Pattern& pattern, Triangle half, bool transposed,
                                EntryRoles& roles);

/// The same entries by columns, in the caller's numbering: the dependency DAG.
struct Dependents {
  Lists<Index> rows;  // in the order of their steps
  Array<Source> sources;
  /// Whether a column's first row has all its other rows, as in a Cholesky factor. A search for
  /// the reach then needs only that one edge.
  Array<char> first_covers_rest;
};

Dependents dependents_of(const LowerTriangle& triangle);

}  // namespace symplan::symbolic
