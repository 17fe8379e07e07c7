// From an entry of L to its cell.
#pragma once

#include <bit>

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

/// One column of L below its diagonal. Cells count from the start of its segment.
struct ColumnCells {
  Index segment;
  Index pivot;      // in the segment
  Index first_row;  // the local row that `origin` holds
  Index origin;
  int lane_bits;
  Index sliver_stride;

  Index cell(Index local_row) const {
    const Index row = local_row - first_row;
    return origin + (row >> lane_bits) * sliver_stride + (row & ((1 << lane_bits) - 1));
  }
};

inline Index panel_cells(Index pivots, Index rows, int lanes) {
  return (round_up(pivots, lanes) + round_up(rows, lanes)) * pivots;
}

/// Calls visit(column, cells) for a cluster's columns, in storage order, with `rows` on its node.
/// Needs only the layout's segments.
template <class Visit>
void for_each_stored_column(const Structure& structure, const Layout& layout, Index index,
                            LocalRows& rows, Visit visit) {
  const Cluster& cluster = structure.clusters[index];
  const int lanes = layout.lanes;
  ColumnCells cells{.segment = layout.clusters[index].segments,
                    .pivot = 0,
                    .first_row = 1,
                    .origin = 2 * cluster.pivots.size(),
                    .lane_bits = 0,
                    .sliver_stride = 1};
  for (Index node = cluster.tape.begin; node < cluster.tape.end; ++node, ++cells.pivot) {
    rows.enter(node);
    visit(structure.pivots[node].front(), cells);
    cells.origin += structure.rows.length(node);
  }

  cells.first_row = 0;
  cells.lane_bits = std::countr_zero(static_cast<unsigned>(lanes));
  const auto visit_panel = [&](std::span<const Index> pivots, Index panel) {
    cells.origin = panel;
    cells.sliver_stride = count_of(pivots) * lanes;
    for (const Index pivot : pivots) {
      visit(pivot, cells);
      cells.origin += lanes;
      ++cells.pivot;
    }
  };

  if (cluster.is_tiled()) {
    rows.enter(cluster.fronts.begin);
    for (Index strip = 0; strip < cluster.tiling.strips(); ++strip, ++cells.segment) {
      const Segment& segment = layout.segments[cells.segment];
      cells.pivot = 0;
      cells.first_row = cluster.tiling.first_row(strip, lanes);
      visit_panel(slice(structure.pivots.items, segment.pivots), segment.panels.begin);
    }
    return;
  }
  Index panel = layout.segments[cells.segment].panels.begin;
  for (Index node = cluster.fronts.begin; node < cluster.fronts.end; ++node) {
    rows.enter(node);
    visit_panel(structure.pivots[node], panel);
    panel += panel_cells(structure.pivots.length(node), structure.rows.length(node), lanes);
  }
}

}  // namespace symplan::symbolic
