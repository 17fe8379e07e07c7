// The order of the blocks within a task.
#pragma once

#include <algorithm>
#include <bit>

#include "symbolic/triangular/blocks.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

inline Index kind_of(const RowBlock& block) {
  const Index height = block.rows.size(), length = count_of(block.needs);
  return height == 1 ? std::min(length, kLongestUnrolledRow + 1) : kLongestUnrolledRow + height;
}

/// Sorts blocks by level and kind, within the shortest stretches that give long enough batches.
/// Sorting longer ones would only scatter the unknowns.
class BatchSorter {
 public:
  explicit BatchSorter(std::span<const RowBlock> blocks)
      : blocks_(blocks), levels_(blocks.empty() ? 0 : blocks.back().rows.end) {}

  /// Calls visit(kind, blocks) for the batches of a task. Tasks must come in a valid order.
  template <class Visit>
  void for_each_batch(std::span<const Index> task, Visit visit) {
    while (!task.empty()) {
      const std::span<const Index> stretch = task.first(count_stretch(task));
      task = task.subspan(stretch.size());

      Index next = 0;
      for_each_bucket([&](Index /*kind*/, Index& size) { next += std::exchange(size, next); });
      sorted_.resize(std::max(sorted_.size(), stretch.size()));
      for (std::size_t k = 0; k < stretch.size(); ++k)
        sorted_[buckets_[bucket_of_[k]]++] = &blocks_[stretch[k]];

      next = 0;
      for_each_bucket([&](Index kind, Index& end) {
        visit(kind, slice(sorted_, Range{next, end}));
        next = std::exchange(end, 0);
      });
    }
  }

 private:
  static constexpr Index kWantedBatch = 8;
  static constexpr Index kShortestStretch = 256;
  static constexpr Index kMostLevels = 1 << 14;
  static constexpr Index kKinds = kLongestUnrolledRow + kTallestBlock + 1;

  // Puts as many blocks as make a stretch in their buckets, and returns their number. Levels count
  // on from the previous stretch, so that all earlier blocks are below the lowest.
  Index count_stretch(std::span<const Index> task) {
    lowest_ += count_of(kinds_in_level_);
    kinds_in_level_.clear();
    bucket_of_.resize(std::max(bucket_of_.size(), task.size()));
    const Index lowest = lowest_, first_row = blocks_[task.front()].rows.begin;
    Index* const levels = levels_.data();
    Index size = 0, batches = 0;
    for (; size < count_of(task) && (size < kShortestStretch || size < kWantedBatch * batches);
         ++size) {
      const RowBlock& block = blocks_[task[size]];
      Index level = lowest;
      for (auto need = block.needs.rbegin(); need != block.needs.rend() && *need >= first_row;
           ++need)
        level = std::max(level, levels[*need] + 1);
      if (level - lowest == count_of(kinds_in_level_) && !add_level()) break;
      set_rows(levels, block.rows, level);

      const Index kind = kind_of(block);
      kinds_in_level_[level - lowest] |= 1U << kind;
      bucket_of_[size] = (level - lowest) * kKinds + kind;
      batches += static_cast<Index>(buckets_[bucket_of_[size]]++ == 0);
    }
    return size;
  }

  bool add_level() {
    if (kinds_in_level_.size() == kMostLevels) return false;
    kinds_in_level_.push_back(0);
    if (buckets_.size() < kinds_in_level_.size() * kKinds)
      buckets_.resize(2 * kinds_in_level_.size() * kKinds);
    return true;
  }

  template <class Visit>
  void for_each_bucket(Visit visit) {
    for (Index level = 0; level < count_of(kinds_in_level_); ++level)
      for (std::uint32_t kinds = kinds_in_level_[level]; kinds != 0; kinds &= kinds - 1) {
        const Index kind = std::countr_zero(kinds);
        visit(kind, buckets_[level * kKinds + kind]);
      }
  }

  std::span<const RowBlock> blocks_;
  Array<Index> levels_;  // by row
  Index lowest_ = 0;
  Array<std::uint32_t> kinds_in_level_;
  Array<Index> buckets_;  // by level and kind; all zeros between stretches
  Array<Index> bucket_of_;
  Array<const RowBlock*> sorted_;
};

}  // namespace symplan::symbolic
