// The rotations of a QR factorization, from the first and last column of each row.
//
// At each column, the rows that reach it are rotated against one of them, which becomes that row
// of R. They go in the order in which they end, and the pivot is the first, so only it gets longer.
#pragma once

#include "symbolic/rotations/stages.hpp"

namespace symplan::symbolic {

/// What a factorization will need, found without listing its rotations.
struct EliminationCount {
  Offset rotations = 0;
  /// The first column that no row is left for, or kNone.
  Index dependent_column = kNone;
};

/// `rows` has the columns that each row spans.
EliminationCount count_elimination(std::span<const Range> rows, Index columns);

struct Elimination {
  /// The count must have found no dependent column, and fewer than 2^31 rotations.
  Elimination(Array<Range> rows, Index columns);

  /// Neighbouring columns. Their rotations are found, and applied as far as `deferred`. The
  /// program then applies all of them to those columns, of which there may be none.
  struct Block {
    Range columns, deferred;
    RotationProgram program;
  };

  Index columns() const { return pairs.size(); }
  /// The columns of a row of R.
  Range row_of_r(Index row) const { return {row, r_ends[row]}; }

  Array<Range> rows;
  /// For each column, each row y that it eliminates, against its pivot or a group's leader x.
  Lists<LinePair> pairs;
  std::vector<Block> blocks;

  /// Row k of Q^T A is row order[k] of the rotated A. The pivots come first.
  Array<Index> order;
  Array<Index> r_ends;
  Offset r_entries = 0;
  /// The most rotations in a column plus the longest row, which bounds how roundings pile up.
  Offset depth = 0;

  /// Entry (i, j) is in cell origins[i] + j.
  Array<Offset> origins;
  Offset cells = 0;
};

}  // namespace symplan::symbolic
