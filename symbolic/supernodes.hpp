// Groups the columns of L into the nodes that the executor works on.
#pragma once

#include "symbolic/elimination_tree.hpp"
#include "symbolic/tiling.hpp"

namespace symplan::symbolic {

/// A connected part of the elimination tree: one short column on the tape, or a dense front.
/// All that lies below a column on the tape is on the tape too.
struct Supernode {
  Index pivots;
  Index rows;  // below the pivots
  bool on_tape;
  bool is_kept = false;  // the front of the tree's kept columns

  bool is_tiled(int tile) const { return is_kept || Tiling::is_needed(pivots, rows, tile); }
  double cost() const { return on_tape ? cost::tape_column(rows) : cost::front(pivots, rows); }
  double factor_cost() const {
    return on_tape ? cost::factor_tape_column(rows) : cost::factor_front(pivots, rows);
  }
  double solve_cost() const {
    return on_tape ? cost::solve_tape_column(rows) : cost::solve_front(pivots, rows);
  }
};

struct Supernodes {
  Array<Supernode> nodes;
  Array<Index> parents;
  Array<Index> node_of_column;

  Index size() const { return count_of(nodes); }
  /// The predicted time of a factorization and a solve.
  double cost() const;
};

/// Merges a child into its parent wherever the cost model says that the explicit zeros pay.
Supernodes find_supernodes(const EliminationTree& tree, const Granularity& granularity);

}  // namespace symplan::symbolic
