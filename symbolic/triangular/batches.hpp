// The order of the blocks within a task.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "symbolic/triangular/blocks.hpp"

namespace symplan::symbolic {

/// Blocks of one kind, named by their first rows, as a linked list that ends with kNone.
struct BlockList {
  Index kind, first;
  const Index* next;
};

/// Sorts blocks by level and kind, within the shortest stretches that give long enough batches.
/// Sorting longer ones would only scatter the unknowns.
class BatchSorter {
 public:
  explicit BatchSorter(const RowBlocks& blocks)
      : blocks_(blocks),
        levels_(blocks.rows()),
        next_(blocks.rows()),
        kinds_in_level_(std::min(blocks.rows(), kMostLevels), 0),
        firsts_(kinds_in_level_.size() * kKinds) {}

  /// Calls visit(BlockList) for the batches of a task. Tasks must come in a valid order.
  template <class Visit>
  void for_each_batch(std::span<const Range> runs, Visit visit) {
    if (runs.empty()) return;
    runs_ = runs;
    for (row_ = runs.front().begin; !runs_.empty();) {
      if (take_chain(visit)) continue;
      const Index levels = link_stretch();
      for (Index level = 0; level < levels; ++level)
        for (auto kinds = std::exchange(kinds_in_level_[level], 0); kinds != 0;
             kinds &= kinds - 1) {
          const Index kind = std::countr_zero(kinds);
          visit(BlockList{kind, firsts_[level * kKinds + kind], next_.data()});
        }
      lowest_ += levels;
    }
  }

 private:
  static constexpr Index kWantedBatch = 8;
  static constexpr Index kShortestStretch = 256;
  static constexpr Index kMostLevels = 1 << 14;
  static constexpr Index kKinds = block_kind(kTallestBlock) + 1;
  static constexpr Index kGroup = 64;

  struct Placed {
    Index row, level, kind;
  };

  // Moves on to a row of the first run, or from its end to the next run.
  void move_to(Index row) {
    row_ = row;
    if (row < runs_.front().end) return;
    runs_ = runs_.subspan(1);
    if (!runs_.empty()) row_ = runs_.front().begin;
  }

  // Blocks that each need the one before have only one order. Takes those that begin the task's
  // rest, if they would fill a stretch or end the task.
  template <class Visit>
  bool take_chain(Visit& visit) {
    const Index first = row_;
    const Index end =
        blocks_.is_chain ? blocks_.rows() : blocks_.chain_end({first, runs_.front().end});
    if (end - first < kMostLevels - kGroup && end < runs_.back().end) return false;

    std::fill(levels_.begin() + first, levels_.begin() + end, 0);
    BlockList batch{blocks_[first].kind(), first, next_.data()};
    Index last = first;
    const auto end_batch = [&] {
      next_[last] = kNone;
      visit(batch);
    };
    blocks_.visit_while({first, end}, [&](const RowBlock& block) {
      if (block.kind() != batch.kind) {
        end_batch();
        batch = {block.kind(), block.rows.begin, next_.data()};
      }
      next_[last = block.rows.begin] = block.rows.end;
      return true;
    });
    end_batch();
    move_to(end);
    return true;
  }

  // Puts as many blocks as make a stretch in their lists, and returns the number of levels. Those
  // count on from the previous stretch, so that all earlier blocks are below the lowest.
  Index link_stretch() {
    std::array<Placed, kGroup> group;
    Index size = 0, batches = 0, highest = 0;
    while (!runs_.empty() && highest < kMostLevels - kGroup &&
           (size < kShortestStretch || size < kWantedBatch * batches)) {
      const Index count = find_levels(group.data());
      for (const auto [row, level, kind] : std::span(group).first(count)) {
        const std::uint32_t kinds = kinds_in_level_[level];
        kinds_in_level_[level] = kinds | 1U << kind;
        const auto is_first = static_cast<Index>(~kinds >> kind & 1);
        next_[row] = std::exchange(firsts_[level * kKinds + kind], row) | is_first * kNone;
        batches += is_first;
        highest = std::max(highest, level);
      }
      size += count;
    }
    return highest + 1;
  }

  // Takes the next blocks, up to a group. It has a loop of its own, since a level that may just
  // have been stored is not read until the addresses of all earlier stores are known.
  Index find_levels(Placed* group) {
    Index* const levels = levels_.data();
    const Index below = lowest_ - 1;
    Placed* next = group;
    move_to(blocks_.visit_while({row_, runs_.front().end}, [&](const RowBlock& block) {
      levels[block.rows.begin] = below;  // A row with no needs reads this.
      const Index highest = highest_level(block.needs, levels, below);
      set_level(levels, block.rows, highest + 1);
      *next++ = {block.rows.begin, highest - below, block.kind()};
      return next != group + kGroup;
    }));
    return static_cast<Index>(next - group);
  }

  const RowBlocks& blocks_;
  std::span<const Range> runs_;  // what is left of the task, which goes on at row_
  Index row_ = 0;
  RawArray<Index> levels_, next_;  // by row
  Index lowest_ = 1;
  RawArray<std::uint32_t> kinds_in_level_;  // all zeros between stretches
  RawArray<Index> firsts_;                  // by level and kind
};

}  // namespace symplan::symbolic
