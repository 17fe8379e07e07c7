// Supernodes of a triangle's rows.
#pragma once

#include <algorithm>

#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

/// Neighbouring rows that are solved together.
struct RowBlock {
  Index kind() const {
    return rows.size() > 1 ? block_kind(rows.size()) : std::min(count_of(needs), kLongRow);
  }

  Range rows;
  /// The earlier rows that they wait for. The first row's own come last, and ascend.
  std::span<const Index> needs;
  BlockShape shape = {};
};

inline void set_level(Index* levels, Range rows, Index level) {
  levels[rows.begin] = level;
  if (rows.size() == 1) return;
  for (Index lane = 1; lane < kTallestBlock; ++lane)
    levels[std::min(rows.begin + lane, rows.end - 1)] = level;
}

/// The highest of `level` and those of some needs. With no needs, it reads the index after them.
inline Index highest_level(std::span<const Index> needs, const Index* levels, Index level) {
  // Four at a time, so that most rows take one turn, and the end of the loop is predicted.
  const auto level_at = [&](Offset at) { return levels[needs.data()[std::max<Offset>(at, 0)]]; };
  Offset end = std::ssize(needs);
  do {
    level = std::max(level, std::max(std::max(level_at(end - 4), level_at(end - 3)),
                                     std::max(level_at(end - 2), level_at(end - 1))));
  } while ((end -= 4) > 0);
  return level;
}

/// Cuts the rows into blocks of neighbours that need about the same columns. One index then serves
/// a whole column of a block, and one vector holds it. A row that is like no other is a block too.
class RowBlocks {
 public:
  explicit RowBlocks(const SortedRows& lower);

  Index rows() const { return lower_.size(); }

  /// The block that begins with this row.
  RowBlock operator[](Index row) const {
    return tall_of_[row] == kNone ? single_row(row) : tall_[tall_of_[row]];
  }

  /// Calls visit(block) for the blocks of a run while that returns true. Returns the next row.
  template <class Visit>
  [[gnu::flatten]] Index visit_while(Range run, Visit visit) const {
    const Index *const starts = lower_.starts().data(), *const columns = lower_.columns().data();
    const Index* const tall_of = tall_of_.data();
    Index row = run.begin;
    for (bool goes_on = true; goes_on && row < run.end;) {
      if (tall_of[row] == kNone) {
        goes_on =
            visit(RowBlock{{row, row + 1}, {columns + starts[row], columns + starts[row + 1] - 1}});
        ++row;
      } else {
        const RowBlock& block = tall_[tall_of[row]];
        goes_on = visit(block);
        row = block.rows.end;
      }
    }
    return row;
  }

  /// How far from its start each block of a run needs the one before.
  Index chain_end(Range run) const;

  Index least_column(const RowBlock& block) const {
    Index least = lower_[block.rows.begin].front();
    for (Index row = block.rows.begin + 1; row < block.rows.end; ++row)
      least = std::min(least, lower_[row].front());
    return least;
  }

  struct Totals {
    Index blocks = 0, tall_blocks = 0;
    Index listed = 0;  // the blocks that are not short rows
    Offset needs = 0;  // with padding
    Offset cells = 0;
    Index band = 0;  // the farthest that a row is from one that it needs
  };

  Totals totals;
  bool is_chain;  // as a whole
  /// As in Substitution, for the scattered rows of tall blocks.
  RawArray<Index> slots;

 private:
  class Finder;

  RowBlock single_row(Index row) const {
    return {{row, row + 1}, lower_[row].first(lower_.length(row) - 1)};
  }

  const SortedRows& lower_;
  Array<RowBlock> tall_;
  RawArray<Index> tall_of_;  // by first row
  RawArray<Index> unions_;   // the needs of blocks whose first row lacks some
};

}  // namespace symplan::symbolic
