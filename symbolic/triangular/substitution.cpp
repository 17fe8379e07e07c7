#include "symbolic/triangular/substitution.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "symbolic/triangular/blocks.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kCyclesPerColumn = 1.6;
// Rows are sorted by level and kind within the shortest stretch that gives batches this long.
// Sorting a longer one would only scatter the unknowns.
constexpr Index kWantedBatch = 8;
constexpr Index kShortestStretch = 256;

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
    Array<Index> block_of(triangle_.needs.size());
    for (Index block = 0; block < blocks_.columns.size(); ++block)
      std::fill_n(block_of.begin() + blocks_.firsts[block], blocks_.rows(block).size(), block);
    block_needs_ = {blocks_.columns.starts, gathered(block_of, blocks_.columns.items)};
  }

  Index kind_of(Index block) const {
    const Index height = blocks_.rows(block).size(), length = blocks_.columns.length(block);
    return height == 1 && length <= kLongestUnrolledRow ? length : kLongestUnrolledRow + height;
  }

  // Quads leave some of the distances unused.
  void size_arrays() {
    Offset distances = 0, cells = 0;
    Index band = 0;
    for (Index block = 0; block < blocks_.columns.size(); ++block) {
      const Range rows = blocks_.rows(block);
      const Index kind = kind_of(block);
      const Offset length = kind <= kLongestUnrolledRow
                                ? kind
                                : round_up(blocks_.columns.length(block), length_unit(rows.size()));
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

    plan_.unknowns[cursor_.block++] = plan_.order(blocks_.rows(block).begin);
    if (plan_.wide_distances.empty())
      add_entries(block, kind, plan_.narrow_distances.data());
    else
      add_entries(block, kind, plan_.wide_distances.data());
  }

  void add_length(Index length) {
    plan_.lengths.push_back(length);
    ++cursor_.length;
  }

  template <class Distance>
  void add_entries(Index block, Index kind, Distance* all_distances) {
    const Range rows = blocks_.rows(block);
    Distance* distance = all_distances + cursor_.distance;
    const auto add_distance = [&, order = plan_.order,
                               origin = plan_.order(rows.begin) - plan_.bias](Index column) {
      *distance++ = static_cast<Distance>(order(column) - origin);
    };

    std::span<const Index> columns = blocks_.columns[block];
    std::span<const Source> sources(triangle_.sources.data() + triangle_.needs.starts[rows.begin],
                                    triangle_.needs.length(rows.begin));
    if (kind == kLongestUnrolledRow + 1) {
      add_length(add_quads(columns, sources, add_distance));
      columns = loose_columns_;
      sources = loose_sources_;
    }
    if (kind > kLongestUnrolledRow) {
      // The padding comes first, and repeats the column that was solved longest ago.
      add_length(round_up(count_of(columns), length_unit(rows.size())));
      for (Index padding = plan_.lengths.back() - count_of(columns); padding > 0; --padding) {
        add_distance(columns.front());
        cursor_.cell += rows.size();
      }
    }
    for (const Index column : columns) add_distance(column);
    cursor_.distance = distance - all_distances;

    if (rows.size() > 1) return add_cells(rows, columns);
    for (const Source source : sources) plan_.sources[cursor_.cell++] = source;
    plan_.sources[cursor_.cell++] = triangle_.reciprocals[rows.begin];
  }

  // Returns their number, and sets the rest aside. The last four needs stay loose: they were only
  // just stored, one by one, and a vector load would wait for them to reach the cache.
  template <class AddDistance>
  Index add_quads(std::span<const Index> columns, std::span<const Source> sources,
                  AddDistance add_distance) {
    const StepOrder lanes{kQuad, plan_.order.is_reversed};
    loose_columns_.clear();
    loose_sources_.clear();
    Index quads = 0;
    for (std::size_t p = 0; p < columns.size();) {
      if (p + kQuad + kQuad <= columns.size() && columns[p + kQuad - 1] == columns[p] + kQuad - 1) {
        add_distance(columns[p + lanes(0)]);
        for (Index lane = 0; lane < kQuad; ++lane)
          plan_.sources[cursor_.cell++] = sources[p + lanes(lane)];
        p += kQuad;
        ++quads;
      } else {
        loose_columns_.push_back(columns[p]);
        loose_sources_.push_back(sources[p++]);
      }
    }
    return quads;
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
      const bool is_full = end - at == std::ssize(columns);
      for (Offset p = 0; is_full && at < end; ++p)
        left[p * height + lane] = triangle_.sources[at++];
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

  Array<Index> levels_;
  Index next_level_ = 0;
  Array<std::uint32_t> kinds_in_level_;
  Array<Index> first_batch_;
  Array<Index> batch_of_;
  Array<Index> loose_columns_;
  Array<Source> loose_sources_;
};

}  // namespace

Substitution plan_substitution(const LowerTriangle& triangle, double task_cycles) {
  return SubstitutionPlanner(triangle).plan(task_cycles);
}

}  // namespace symplan::symbolic
