#include "symbolic/triangular/blocks.hpp"

#include <algorithm>
#include <array>

namespace symplan::symbolic {
namespace {

// Shorter rows are fastest alone, in batches of one length.
constexpr Index kShortestInBlock = 4;

// In bytes read, for L is bound by memory. The constants stand for indices and branches.
double column_cost(Offset height) { return 8.0 * height + 12; }

double block_cost(Offset height, Offset columns) {
  return columns * column_cost(height) + 8.0 * triangle_size(height) + 50;
}

class BlockFinder {
 public:
  explicit BlockFinder(const Lists<Index>& needs) : needs_(needs) {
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
    Index height = 1;
    for (; height < kTallestBlock && first + height < needs_.size(); ++height) {
      std::span<const Index> row = needs_[first + height];
      const double apart = block_cost(height, count_of(columns_)) + block_cost(1, count_of(row));
      while (!row.empty() && row.back() >= first) row = row.first(row.size() - 1);
      if (std::ranges::equal(row, columns_)) continue;

      const auto most =
          static_cast<Offset>((apart - block_cost(height + 1, 0)) / column_cost(height + 1));
      if (!unite(row, most)) break;
    }
    return height;
  }

  // Adds a row's columns, unless there would then be more than `most`. No branch depends on them.
  bool unite(std::span<const Index> row, Offset most) {
    if (std::max(std::ssize(row), std::ssize(columns_)) > most) return false;
    Array<Index>& united = united_[columns_.data() == united_[0].data() ? 1 : 0];
    united.resize(std::max(united.size(), columns_.size() + row.size()));
    auto out = united.begin();
    auto a = columns_.begin(), b = row.begin();
    while (a != columns_.end() && b != row.end()) {
      const Index least = *out++ = std::min(*a, *b);
      a += static_cast<int>(*a == least);
      b += static_cast<int>(*b == least);
    }
    out = std::copy(b, row.end(), std::copy(a, columns_.end(), out));
    if (out - united.begin() > most) return false;
    columns_ = {united.begin(), out};
    return true;
  }

  const Lists<Index>& needs_;
  RowBlocks blocks_;
  std::span<const Index> columns_;
  std::array<Array<Index>, 2> united_;
};

}  // namespace

RowBlocks find_row_blocks(const Lists<Index>& needs) { return BlockFinder(needs).find(); }

}  // namespace symplan::symbolic
