#include "symbolic/triangular/substitution.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <cstdlib>
#define KNOB(name, value)                                              \
  ([] {                                                                \
    static const double v = getenv(name) ? atof(getenv(name)) : value; \
    return v;                                                          \
  }())
#include "symbolic/triangular/blocks.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kCyclesPerColumn = 1.6;
// Rows are sorted by level and kind within the shortest stretch that gives batches this long.
// Sorting a longer one would only scatter the unknowns.
#define kWantedBatch KNOB("BATCH", 12)
#define kShortestStretch KNOB("STRETCH", 256)

class SubstitutionPlanner {
 public:
  explicit SubstitutionPlanner(const LowerTriangle& triangle)
      : triangle_(triangle),
        blocks_(find_row_blocks(triangle.needs)),
        levels_(blocks_.columns.size()) {
    plan_.order = triangle.order;
    if (blocks_.columns.size() < triangle.needs.size()) find_block_needs();
    size_arrays();
  }

  Substitution plan(double task_cycles) {
    RowSchedule tasks = schedule_rows(block_needs(), kCyclesPerColumn, task_cycles);
    for (Index task = 0; task < tasks.rows.size(); ++task) {
      plan_.cursors.push_back(cursor_);
      for (auto rest = tasks.rows[task]; !rest.empty();) rest = rest.subspan(add_stretch(rest));
    }
    plan_.cursors.push_back(cursor_);
    plan_.schedule = std::move(tasks.schedule);
    return std::move(plan_);
  }

 private:
  const Lists<Index>& block_needs() const {
    return block_needs_.size() > 0 ? block_needs_ : blocks_.columns;
  }

  void find_block_needs() {
    std::vector<Index> block_of(triangle_.needs.size());
    for (Index block = 0; block < blocks_.columns.size(); ++block)
      std::fill_n(block_of.begin() + blocks_.firsts[block], blocks_.rows(block).size(), block);
    block_needs_ = {blocks_.columns.starts, gathered(block_of, blocks_.columns.items)};
  }

  Index kind_of(Index block) const {
    const Index height = blocks_.rows(block).size(), length = blocks_.columns.length(block);
    return height == 1 && length <= kLongestUnrolledRow ? length : kLongestUnrolledRow + height;
  }

  Index padded_length(Index block) const {
    const Index kind = kind_of(block);
    if (kind <= kLongestUnrolledRow) return kind;
    return round_up(blocks_.columns.length(block), length_unit(kind - kLongestUnrolledRow));
  }

  void size_arrays() {
    Offset distances = 0, cells = 0;
    Index band = 0;
    for (Index block = 0; block < blocks_.columns.size(); ++block) {
      const Range rows = blocks_.rows(block);
      const Offset length = padded_length(block);
      distances += length;
      cells += length * rows.size() + triangle_size(rows.size());
      plan_.tall_blocks += static_cast<Index>(rows.size() > 1);
      if (length > 0) band = std::max(band, rows.begin - blocks_.columns[block].front());
    }
    if (band <= std::numeric_limits<std::uint16_t>::max())
      plan_.narrow_distances.resize(distances);
    else
      plan_.wide_distances.resize(distances);
    plan_.bias = plan_.order.is_reversed ? 0 : band;
    plan_.sources.resize(cells, triangle_.zero);
    plan_.unknowns.resize(blocks_.columns.size());
  }

  // Takes as many of the blocks as make a stretch, and returns their number. Levels count on from
  // the previous stretch, so that all earlier blocks are below the lowest.
  std::size_t add_stretch(std::span<const Index> blocks) {
    const Lists<Index>& needs = block_needs();
    const Index lowest = next_level_;
    kinds_in_level_.clear();
    Index size = 0, batches = 0;
    for (; size < count_of(blocks) && (size < kShortestStretch || size < kWantedBatch * batches);
         ++size) {
      const Index block = blocks[size];
      Index level = lowest;
      for (const Index needed : needs[block]) level = std::max(level, levels_[needed] + 1);
      levels_[block] = level;
      if (level - lowest == count_of(kinds_in_level_)) kinds_in_level_.push_back(0);
      const std::uint32_t kind = 1U << kind_of(block);
      batches += static_cast<Index>((kinds_in_level_[level - lowest] & kind) == 0);
      kinds_in_level_[level - lowest] |= kind;
    }
    next_level_ += count_of(kinds_in_level_);

    first_batch_.assign(1, 0);
    for (const std::uint32_t kinds : kinds_in_level_)
      first_batch_.push_back(first_batch_.back() + std::popcount(kinds));
    batch_of_.clear();
    for (const Index block : blocks.first(size)) {
      const Index level = levels_[block] - lowest;
      batch_of_.push_back(first_batch_[level] +
                          std::popcount(kinds_in_level_[level] & ((1U << kind_of(block)) - 1)));
    }
    for (const Index place : members_of(batch_of_, batches).items) add_block(blocks[place]);
    return size;
  }

  void add_block(Index block) {
    // A batch runs in order, so it may go on into the next level.
    const Index kind = kind_of(block);
    if (cursor_.batch == plan_.cursors.back().batch || plan_.batches.back().kind != kind) {
      plan_.batches.push_back({kind, 0});
      ++cursor_.batch;
    }
    ++plan_.batches.back().blocks;

    const Range rows = blocks_.rows(block);
    const auto columns = blocks_.columns[block];
    const Index length = padded_length(block);
    plan_.unknowns[cursor_.block++] = plan_.order(rows.begin);
    if (kind > kLongestUnrolledRow) {
      plan_.lengths.push_back(length);
      ++cursor_.length;
    }
    if (plan_.wide_distances.empty())
      add_distances(rows.begin, columns, length, plan_.narrow_distances.data());
    else
      add_distances(rows.begin, columns, length, plan_.wide_distances.data());
    cursor_.cell += Offset{length - count_of(columns)} * rows.size();
    add_cells(rows, columns);
  }

  // The padding comes first, and repeats the column that was solved longest ago.
  template <class Distance>
  void add_distances(Index row, std::span<const Index> columns, Index length, Distance* all) {
    const Index direction = plan_.order.is_reversed ? -1 : 1;
    const Index padding = length - count_of(columns);
    Distance* const distances = all + cursor_.distance;
    for (Index p = 0; p < length; ++p)
      distances[p] =
          static_cast<Distance>(direction * (columns[std::max(0, p - padding)] - row) + plan_.bias);
    cursor_.distance += length;
  }

  void add_cells(Range rows, std::span<const Index> columns) {
    const Lists<Index>& needs = triangle_.needs;
    const Index height = rows.size();
    Source* const left = plan_.sources.data() + cursor_.cell;
    Source* square = left + columns.size() * height;
    for (Index lane = 0; lane < height; square += ++lane) {
      const Index row = rows.begin + lane;
      Offset at = needs.starts[row], end = needs.starts[row + 1];
      for (; end > at && needs.items[end - 1] >= rows.begin; --end)
        square[needs.items[end - 1] - rows.begin] = triangle_.sources[end - 1];
      square[lane] = triangle_.reciprocals[row];
      for (Offset p = 0; at < end; ++p) {
        const bool present = needs.items[at] == columns[p];
        left[p * height + lane] = present ? triangle_.sources[at] : triangle_.zero;
        at += static_cast<Offset>(present);
      }
    }
    cursor_.cell = square - plan_.sources.data();
  }

  const LowerTriangle& triangle_;
  RowBlocks blocks_;
  Lists<Index> block_needs_;  // empty where every block is one row
  Substitution plan_;
  Substitution::Cursor cursor_;

  std::vector<Index> levels_;
  Index next_level_ = 0;
  std::vector<std::uint32_t> kinds_in_level_;
  std::vector<Index> first_batch_;
  std::vector<Index> batch_of_;
};

}  // namespace

Substitution plan_substitution(const LowerTriangle& triangle, double task_cycles) {
  return SubstitutionPlanner(triangle).plan(task_cycles);
}

}  // namespace symplan::symbolic
