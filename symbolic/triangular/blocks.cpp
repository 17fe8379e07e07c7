#include "symbolic/triangular/blocks.hpp"

#include <algorithm>
#include <array>

#include <cstdlib>
#define KNOB(name, value)                                              \
  ([] {                                                                \
    static const double v = getenv(name) ? atof(getenv(name)) : value; \
    return v;                                                          \
  }())

namespace symplan::symbolic {
namespace {

// Shorter rows are fastest alone, in batches of one length.
#define kShortestInBlock KNOB("SHORTEST", 4)

// In bytes read, for L is bound by memory. The constant stands for the branches.
double block_cost(Offset height, Offset columns) {
  return static_cast<double>(columns * (8 * height + 2) + 8 * triangle_size(height)) +
         KNOB("COLC", 4) * columns + KNOB("BLOCKC", 40);
}

class BlockFinder {
 public:
  explicit BlockFinder(const Lists<Index>& needs)
      : needs_(needs), last_block_(needs.size(), kNone) {
    blocks_.firsts.reserve(needs.size() + 1);
    blocks_.columns.starts.reserve(needs.size() + 1);
    blocks_.columns.items.reserve(needs.items.size());
  }

  RowBlocks find() {
    for (Index first = 0; first < needs_.size();) {
      blocks_.firsts.push_back(first);
      columns_ = needs_[first];
      first += count_of(columns_) < kShortestInBlock ? 1 : grow(first);
      blocks_.columns.push_list(columns_);
    }
    blocks_.firsts.push_back(needs_.size());
    return std::move(blocks_);
  }

 private:
  // Adds rows while that is cheaper than leaving them alone. Returns the height.
  Index grow(Index first) {
    for (const Index column : columns_) last_block_[column] = first;
    Index height = 1;
    for (; height < kTallestBlock && first + height < needs_.size(); ++height) {
      std::span<const Index> row = needs_[first + height];
      const double apart = block_cost(height, count_of(columns_)) + block_cost(1, count_of(row));
      while (!row.empty() && row.back() >= first) row = row.first(row.size() - 1);

      Index fresh = 0;
      for (const Index column : row)
        fresh += static_cast<Index>(std::exchange(last_block_[column], first) != first);
      if (block_cost(height + 1, count_of(columns_) + fresh) > apart) break;
      if (fresh == 0) continue;
      std::vector<Index>& united = united_[columns_.data() == united_[0].data() ? 1 : 0];
      united.resize(columns_.size() + fresh);
      std::set_union(columns_.begin(), columns_.end(), row.begin(), row.end(), united.begin());
      columns_ = united;
    }
    return height;
  }

  const Lists<Index>& needs_;
  RowBlocks blocks_;
  std::vector<Index> last_block_;  // the first row of the last block that had each column
  std::span<const Index> columns_;
  std::array<std::vector<Index>, 2> united_;
};

}  // namespace

RowBlocks find_row_blocks(const Lists<Index>& needs) { return BlockFinder(needs).find(); }

}  // namespace symplan::symbolic
