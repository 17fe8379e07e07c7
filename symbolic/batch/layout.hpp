// Gives every number an address, for a group of factors with one matrix in each lane.
#pragma once

#include "symbolic/analysis.hpp"
#include "symbolic/batch/panels.hpp"

namespace symplan::symbolic {

/// A cell is a vector, which holds one entry of each matrix. A group has a cell for each a_jj, then
/// one for each 1 / d_j, and then the panels. A panel is stored by rows: unit L below the diagonal
/// of its square, and L D in the rows below that. Pivots are numbered in the panels' order.
struct BatchLayout {
  /// Where a cell begins, counted in scalars.
  using Place = std::uint32_t;

  /// Neighbours of one shape.
  struct Run {
    PanelShape shape;
    Index panels;
  };

  /// A value that waits in a spare cell, and the cell of its entry.
  struct Pair {
    Place spare, target;
  };

  int lanes = 0;
  Array<Index> unknowns;  // of the pivots, in the caller's numbering
  Array<Run> runs;
  /// The cells that each panel updates: for kColumnsPerUpdate columns at a time, row after row.
  Array<Place> targets;
  Array<Place> entry_places;  // for the caller's values
  Array<Pair> repeats;        // are added
  Array<Pair> mirrors;        // are compared, as in Mirrors::pairs
  /// These two point into a vector of unknowns.
  Array<Place> rows, unknown_places;

  Offset updates = 0;  // of up to kColumnsPerUpdate columns each
  Offset factor_scalars = 0;
  Offset assembly_scalars = 0;  // with the spare cells

  Index size() const { return count_of(unknowns); }
  Offset column_scalars() const { return Offset{size()} * lanes; }
};

/// The predicted cycles to factor and solve one group. They are infinite if it is too large to lay
/// out.
double group_cost(const Analysis& analysis, int vector_bytes);

BatchLayout batch_layout(const Analysis& analysis, int lanes);

}  // namespace symplan::symbolic
