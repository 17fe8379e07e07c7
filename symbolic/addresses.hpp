// From an entry of L to its cell.
#pragma once

#include "symbolic/layout.hpp"

namespace symplan::symbolic {

/// The rows of one node at a time, numbered within it.
class LocalRows {
 public:
  LocalRows(const Structure& structure, int lanes)
      : structure_(structure), lanes_(lanes), local_(structure.pivots.items.size()) {}

  /// The pivots come first. In a front they are padded to whole slivers.
  void enter(Index node) {
    Index next = 0;
    for (const Index pivot : structure_.pivots[node]) local_[pivot] = next++;
    if (!structure_.supernodes.nodes[node].on_tape) next = round_up(next, lanes_);
    for (const Index row : structure_.rows[node]) local_[row] = next++;
  }

  Index operator[](Index row) const { return local_[row]; }

 private:
  const Structure& structure_;
  int lanes_;
  Array<Index> local_;
};

inline Index panel_cells(Index pivots, Index rows, int lanes) {
  return (round_up(pivots, lanes) + round_up(rows, lanes)) * pivots;
}

}  // namespace symplan::symbolic
