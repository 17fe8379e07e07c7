// Which entries L has, as opposed to the zeros that pad its fronts.
#pragma once

#include "symbolic/analysis.hpp"

namespace symplan::symbolic {

/// Takes the room of A's pattern, not of L's. Rows and columns are numbered as in the tree.
class ExactPattern {
 public:
  explicit ExactPattern(const Analysis& analysis);

  Index column_of(Index unknown) const { return columns_[unknown]; }

  /// For row > column: whether that row of A has an entry in the column's subtree.
  bool has(Index row, Index column) const;

 private:
  Array<Index> columns_;
  Array<Range> subtrees_;  // as places in a preorder, which begin with the root's
  Lists<Index> entries_;   // by row, the places of A's entries left of the diagonal, ascending
};

}  // namespace symplan::symbolic
