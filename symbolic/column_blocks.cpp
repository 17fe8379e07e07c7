#include "symbolic/column_blocks.hpp"

#include <algorithm>

#include "symbolic/forest.hpp"

namespace symplan::symbolic {

ColumnBlocks::ColumnBlocks(const Structure& structure, const Layout& layout)
    : structure_(structure),
      lanes_(layout.lanes),
      places_(structure.pivots.items.size()),
      rows_in_parent_(structure.rows) {
  for (Index cluster = 0; cluster < count_of(structure.clusters); ++cluster)
    add_cluster(structure.clusters[cluster], &layout.segments[layout.clusters[cluster].segments]);
  link_blocks();
  find_rows_in_parents();
}

void ColumnBlocks::add_cluster(const Cluster& cluster, const Segment* segments) {
  if (cluster.is_tiled()) {
    for (Index strip = 0; strip < cluster.tiling.strips(); ++strip) {
      const Index first = cluster.tiling.first_row(strip, lanes_);
      add_block(segments[strip], cluster.fronts.begin, {first, first + cluster.tiling.size(strip)},
                0, segments[strip].panels.begin);
    }
    return;
  }
  Index pivot = 0, cell = 2 * cluster.pivots.size();
  for (Index node = cluster.tape.begin; node < cluster.fronts.end; ++node) {
    const Supernode shape = structure_.supernodes.nodes[node];
    if (node == cluster.fronts.begin) cell = segments->panels.begin;
    add_block(*segments, node, {0, shape.pivots}, pivot, cell);
    pivot += shape.pivots;
    cell += shape.on_tape ? shape.rows : panel_cells(shape.pivots, shape.rows, lanes_);
  }
}

// The block's first pivot and first cell count from the start of its segment.
void ColumnBlocks::add_block(const Segment& segment, Index node, Range columns, Index pivot,
                             Index cell) {
  const Supernode shape = structure_.supernodes.nodes[node];
  const Index top = shape.on_tape ? 1 : round_up(shape.pivots, lanes_);
  for (Index j = columns.begin; j < columns.end; ++j)
    places_[structure_.pivots[node][j]] = {count_of(blocks_), j};
  blocks_.push_back({.cells = segment.start + cell,
                     .diagonal = segment.start + pivot,
                     .reciprocals = segment.start + segment.pivots.size() + pivot,
                     .node = node,
                     .next = count_of(blocks_) + 1,
                     .columns = columns,
                     .below = {top, top + shape.rows},
                     .on_tape = shape.on_tape,
                     .ends_node = columns.end == shape.pivots});
  tallest_ = std::max(tallest_, height(blocks_.back()));
}

void ColumnBlocks::find_rows_in_parents() {
  const Lists<Index> children = children_of(structure_.supernodes.parents);
  const Lists<Index>& rows = structure_.rows;
  LocalRows local(structure_, lanes_);
  for (Index node = 0; node < rows.size(); ++node) {
    local.enter(node);
    for (const Index child : children[node])
      for (Offset at = rows.starts[child]; at < rows.starts[child + 1]; ++at)
        rows_in_parent_.items[at] = local[rows.items[at]];
  }
}

void ColumnBlocks::link_blocks() {
  for (ColumnBlock& block : blocks_) {
    if (!block.ends_node) continue;
    const Index parent = structure_.supernodes.parents[block.node];
    block.next = parent == kNone ? kNone : places_[structure_.pivots[parent].front()].block;
  }
}

Index ColumnBlocks::local_row(const ColumnBlock& block, Index row) const {
  const std::span<const Index> rows = rows_below(block);
  if (rows.empty() || row < rows.front()) return places_[row].local_row;
  return block.below.begin + static_cast<Index>(std::ranges::lower_bound(rows, row) - rows.begin());
}

}  // namespace symplan::symbolic
