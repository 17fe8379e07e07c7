#include "symbolic/triangular/blocks.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// Shorter rows are fastest alone, in batches of one length.
constexpr Index kShortestInBlock = 6;
static_assert(kQuad <= kShortestInBlock && kShortestInBlock <= kLongRow);

// Where rows are unlike, as in a mesh in any order, the search thins out: after so many failures in
// a row it passes over one more row each time.
constexpr Index kFailuresPerSkip = 32;
// Tries are then 11 rows apart, which keeps step with no usual size of node.
constexpr Index kLongestSkip = 10;

// In bytes read, for L is bound by memory. The constants stand for indices and branches.
constexpr Offset column_cost(Offset height) { return 8 * height + 12; }

constexpr Offset block_cost(Offset height, Offset columns) {
  return columns * column_cost(height) + 8 * triangle_size(height) + 50;
}

bool ends_with(std::span<const Index> whole, std::span<const Index> end) {
  if (end.size() > whole.size()) return false;
  const auto tail = whole.last(end.size());
  return end.empty() || (end.front() == tail.front() && std::ranges::equal(end, tail));
}

}  // namespace

// Where rows differ, their columns get numbers in the order in which they are met, from each row's
// last. The numbers rise from block to block, so that none need be cleared.
class RowBlocks::Finder {
 public:
  explicit Finder(RowBlocks& found) : found_(found), lower_(found.lower_) {}

  /// Adds rows while that is cheaper than leaving them alone.
  void grow(RowBlock& block) {
    first_number_ = next_number_;
    Index width = count_of(block.needs);
    if (add_row<1>(block, width) && add_row<2>(block, width)) add_row<3>(block, width);
    static_assert(kTallestBlock == 4);
    if (width > count_of(block.needs)) list_needs(block, width);
  }

 private:
  // Each entry takes at most two: when its row is tried, and when it begins the next block.
  using Number = std::uint32_t;

  template <Index Lane>
  bool add_row(RowBlock& block, Index& width) {
    const Index first = block.rows.begin;
    if (first + Lane == lower_.size()) return false;
    const std::span<const Index> all = found_.single_row(first + Lane).needs;
    const Offset apart = block_cost(Lane, width) + block_cost(1, count_of(all));
    const auto pays = [&](Offset columns) { return block_cost(Lane + 1, columns) <= apart; };

    // With no needs left, this reads a later lane's column or the diagonal.
    BlockShape shape = block.shape;
    Index length = count_of(all);
    for (Index earlier = Lane - 1; earlier >= 0; --earlier) {
      const bool is_needed = all.data()[std::max(length - 1, 0)] == first + earlier;
      shape.set_inner(Lane, earlier, is_needed);
      length -= static_cast<Index>(is_needed);
    }
    if (!pays(std::max(length, width))) return false;
    if (!ends_with(block.needs, all.first(length))) {
      if (Lane + 1 == kTallestBlock && seems_twin_of_next(first + Lane)) return false;
      if (next_number_ == first_number_) number_first_row(block.needs);
      const Index united = unite(all.first(length));
      if (!pays(united)) return false;
      width = united;
      shape.scatter(Lane);
    }
    block.shape = shape;
    ++block.rows.end;
    return true;
  }

  // A block that ended with the first row of a node would put all later blocks out of step.
  bool seems_twin_of_next(Index row) const {
    return row + 1 < lower_.size() && lower_.length(row + 1) == lower_.length(row) + 1 &&
           lower_[row + 1].front() == lower_[row].front();
  }

  void number_first_row(std::span<const Index> needs) {
    if (numbers_.empty()) {
      numbers_.resize(lower_.size(), 0);
      found_.slots.resize(lower_.columns().size());
    }
    Number number = next_number_ += needs.size();
    for (Number* const numbers = numbers_.data(); const Index column : needs)
      numbers[column] = --number;
  }

  // Returns the block's width. It has no branch, where a merge would wait for each comparison.
  Index unite(std::span<const Index> row) {
    Number* const numbers = numbers_.data();
    Index* const slots = found_.slots.data() + (row.data() - lower_.columns().data());
    const Number first = first_number_;
    Number next = next_number_;
    for (Offset at = std::ssize(row) - 1; at >= 0; --at) {
      const Number old = numbers[row[at]], is_new = old < first;
      const Number number = numbers[row[at]] = std::max(old, next & -is_new);
      slots[at] = static_cast<Index>(number - first);
      next += is_new;
    }
    return static_cast<Index>((next_number_ = next) - first);
  }

  void list_needs(RowBlock& block, Index width) {
    // It never moves, since no block has more needs than its rows have entries.
    RawArray<Index>& unions = found_.unions_;
    unions.reserve(lower_.columns().size());
    unions.resize(unions.size() + width);
    Index* const last = &unions.back();
    const Index* const slots = found_.slots.data();
    for (Index lane = 1; lane < block.rows.size(); ++lane) {
      if (!block.shape.is_scattered(lane)) continue;
      const Index first = block.rows.begin;
      for (Offset place = lower_.starts()[first + lane]; lower_.columns()[place] < first; ++place)
        last[-slots[place]] = lower_.columns()[place];
    }
    std::ranges::copy_backward(block.needs, last + 1);
    block.needs = std::span(unions).last(width);
  }

  RowBlocks& found_;
  const SortedRows& lower_;
  RawArray<Number> numbers_;  // by column
  Number first_number_ = 1, next_number_ = 1;
};

Index RowBlocks::chain_end(Range run) const {
  Index end = run.begin;
  visit_while(run, [&](const RowBlock& block) {
    if (end > run.begin && (block.needs.empty() || block.needs.back() != end - 1)) return false;
    end = block.rows.end;
    return true;
  });
  return end;
}

RowBlocks::RowBlocks(const SortedRows& lower) : lower_(lower), tall_of_(lower.size(), kNone) {
  const Index size = lower.size();
  Finder finder(*this);
  Index failures = 0, band = 0;
  Offset padding = 0, tall_places = 0;
  for (Index row = 0; row < size; ++row) band = std::max(band, row - lower[row].front());
  Totals sums{.blocks = size, .band = band};
  for (Index row = 0, last_skipped = kNone; row < size; ++row) {
    const Index length = lower.length(row) - 1;
    if (length < kShortestInBlock) continue;
    if (row > last_skipped) {
      RowBlock block = single_row(row);
      finder.grow(block);
      if (const Index height = block.rows.size(); height > 1) {
        tall_.reserve(size / 2);
        tall_of_[row] = count_of(tall_);
        tall_.push_back(block);
        const Offset width = round_up(std::ssize(block.needs), length_unit(height));
        sums.blocks -= height - 1;
        sums.needs += width;
        sums.cells += width * height + triangle_size(height);
        tall_places += lower.starts()[block.rows.end] - lower.starts()[row];
        row = block.rows.end - 1;
        failures = 0;
        continue;
      }
      last_skipped = row + std::min({++failures / kFailuresPerSkip, kLongestSkip, size - row});
    }
    sums.listed += static_cast<Index>(length >= kLongRow);
    padding += length >= kLongRow ? round_up(length, length_unit(1)) - length : 0;
  }
  const Offset single_cells = std::ssize(lower.columns()) - tall_places + padding;
  sums.tall_blocks = count_of(tall_);
  sums.listed += sums.tall_blocks;
  sums.needs += single_cells - (sums.blocks - sums.tall_blocks);
  sums.cells += single_cells;
  totals = sums;
  is_chain = chain_end({0, size}) == size;
}

}  // namespace symplan::symbolic
