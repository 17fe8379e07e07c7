// The stored factor as blocks of columns, for all that reads or changes it after a factorization.
//
// A block is one column of the tape, a front, or one strip of a tiled front. Its rows are the local
// rows of its node: the node's pivots, padded to whole slivers in a front, and then its other rows.
#pragma once

#include "symbolic/addresses.hpp"

namespace symplan::symbolic {

struct ColumnBlock {
  Offset cells;        // where its entries of unit L begin
  Offset diagonal;     // the cell of its first a_jj
  Offset reciprocals;  // the cell of its first 1 / d_j
  Index node;
  Index next;     // the next strip, else the first block of the parent, else kNone
  Range columns;  // as local rows
  Range below;    // the local rows below the node's pivots
  bool on_tape;
  bool ends_node;
};

class ColumnBlocks {
 public:
  struct Place {
    Index block, local_row;
  };

  ColumnBlocks(const Structure& structure, const Layout& layout);

  /// Every block comes before its `next`.
  std::span<const ColumnBlock> all() const { return blocks_; }
  const ColumnBlock& operator[](Index block) const { return blocks_[block]; }
  /// The most local rows that a node has, padding included.
  Index tallest() const { return tallest_; }

  /// A block's columns and the rows below its node, numbered as in the elimination tree.
  std::span<const Index> pivots(const ColumnBlock& block) const {
    return structure_.pivots[block.node].subspan(block.columns.begin, block.columns.size());
  }
  /// Its columns, and then those of its node's later strips.
  std::span<const Index> pivots_from(const ColumnBlock& block) const {
    return structure_.pivots[block.node].subspan(block.columns.begin);
  }
  std::span<const Index> rows_below(const ColumnBlock& block) const {
    return structure_.rows[block.node];
  }
  /// The same rows, as local rows of the node's parent.
  std::span<const Index> rows_in_parent(const ColumnBlock& block) const {
    return rows_in_parent_[block.node];
  }

  Place place_of(Index column) const { return places_[column]; }
  /// The row must be one of the node's.
  Index local_row(const ColumnBlock& block, Index row) const;

  /// Where a block's local rows end, padding included.
  Index height(const ColumnBlock& block) const {
    return block.on_tape ? block.below.end : (block.below.end + lanes_ - 1) & -lanes_;
  }
  /// How many cells hold its entries of L.
  Offset cell_count(const ColumnBlock& block) const {
    if (block.on_tape) return block.below.size();
    return Offset{height(block) - block.columns.begin} * block.columns.size();
  }
  /// The cell of L where two local rows meet, below the diagonal.
  Offset cell(const ColumnBlock& block, Index row, Index column) const {
    if (block.on_tape) return block.cells + row - 1;
    const Index down = row - block.columns.begin;
    return block.cells + Offset{down & -lanes_} * block.columns.size() +
           (column - block.columns.begin) * lanes_ + (down & (lanes_ - 1));
  }

 private:
  void add_cluster(const Cluster& cluster, const Segment* segments);
  void add_block(const Segment& segment, Index node, Range columns, Index pivot, Index cell);
  void find_rows_in_parents();
  void link_blocks();

  const Structure& structure_;
  int lanes_;
  Index tallest_ = 0;
  Array<ColumnBlock> blocks_;
  Array<Place> places_;
  Lists<Index> rows_in_parent_;
};

}  // namespace symplan::symbolic
