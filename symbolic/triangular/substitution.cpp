#include "symbolic/triangular/substitution.hpp"

#include <algorithm>
#include <limits>

#include "symbolic/triangular/batches.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kCyclesPerColumn = 1.6;

// Sizes the arrays for the most that they can hold. Quads leave some of the distances unused.
void size_arrays(Substitution& plan, std::span<const RowBlock> blocks) {
  Offset distances = 0, cells = 0;
  Index band = 0, lengths = 0;
  for (const RowBlock& block : blocks) {
    const Index height = block.rows.size();
    Offset length = std::ssize(block.needs);
    if (length > 0) band = std::max(band, block.rows.begin - block.needs.front());
    if (kind_of(block) > kLongestUnrolledRow) {
      length = round_up(length, length_unit(height));
      lengths += height == 1 ? 2 : 1;
      plan.tall_blocks += static_cast<Index>(height > 1);
      cells += length * (height - 1) + triangle_size(height) - 1;
    }
    distances += length;
    cells += length + 1;
  }
  if (band <= std::numeric_limits<std::uint16_t>::max())
    plan.narrow_distances.resize(distances);
  else
    plan.wide_distances.resize(distances);
  plan.bias = plan.order.is_reversed ? 0 : band;
  plan.sources.resize(cells, kPadding);
  plan.unknowns.resize(blocks.size());
  plan.lengths.resize(lengths);
}

// Appends blocks to the plan's arrays. For each cell it writes a place of the triangle.
template <class Distance>
class BlockWriter {
 public:
  BlockWriter(const SortedRows& rows, Substitution& plan, Distance* distances)
      : rows_(rows),
        plan_(plan),
        first_distance_(distances),
        distance_(distances),
        unknown_(plan.unknowns.data()),
        length_(plan.lengths.data()),
        cell_(plan.sources.data()) {}

  Substitution::Cursor cursor() const {
    return {count_of(plan_.batches), static_cast<Index>(unknown_ - plan_.unknowns.data()),
            static_cast<Index>(length_ - plan_.lengths.data()), distance_ - first_distance_,
            cell_ - plan_.sources.data()};
  }

  void add_batch(Index kind, std::span<const RowBlock* const> blocks) {
    // A batch runs in order, so it may go on into the next level.
    if (count_of(plan_.batches) == plan_.cursors.back().batch || plan_.batches.back().kind != kind)
      plan_.batches.push_back({kind, 0});
    plan_.batches.back().blocks += count_of(blocks);

    for (const RowBlock* block : blocks) {
      const Index unknown = *unknown_++ = plan_.order(block->rows.begin);
      const DistanceTo distance_to{plan_.order, unknown - plan_.bias};
      if (kind <= kLongestUnrolledRow)
        add_short_row(*block, distance_to);
      else if (kind == kLongestUnrolledRow + 1)
        add_long_row(*block, distance_to);
      else
        add_tall_block(*block, distance_to);
    }
  }

 private:
  struct DistanceTo {
    StepOrder order;
    Index origin;

    Distance operator()(Index column) const {
      return static_cast<Distance>(order(column) - origin);
    }
  };

  Index first_place(const RowBlock& row) const {
    return static_cast<Index>(row.needs.data() - rows_.columns().data());
  }

  void add_short_row(const RowBlock& row, DistanceTo distance_to) {
    Index place = first_place(row);
    for (const Index column : row.needs) {
      *distance_++ = distance_to(column);
      *cell_++ = place++;
    }
    *cell_++ = place;
  }

  // The padding comes first, and repeats the column that was solved longest ago.
  void add_padded_length(Index length, Index height, Distance oldest) {
    const Index padded = *length_++ = round_up(length, length_unit(height));
    for (Index padding = padded - length; padding > 0; --padding) {
      *distance_++ = oldest;
      cell_ += height;
    }
  }

  // The last four needs stay loose: they were only just stored, one by one, and a vector load would
  // wait for them to reach the cache.
  void add_long_row(const RowBlock& row, DistanceTo distance_to) {
    const Index* const columns = rows_.columns().data();
    const StepOrder lanes{kQuad, plan_.order.is_reversed};
    if (loose_.size() < row.needs.size()) loose_.resize(2 * row.needs.size());
    Index* loose = loose_.data();
    Index quads = 0, place = first_place(row);
    const Index end = place + count_of(row.needs);
    while (place < end) {
      if (end - place < 2 * kQuad || columns[place + kQuad - 1] != columns[place] + kQuad - 1) {
        *loose++ = place++;
        continue;
      }
      *distance_++ = distance_to(columns[place + lanes(0)]);
      for (Index lane = 0; lane < kQuad; ++lane) *cell_++ = place + lanes(lane);
      place += kQuad;
      ++quads;
    }
    *length_++ = quads;

    const std::span<const Index> rest(loose_.data(), loose);
    add_padded_length(count_of(rest), 1, distance_to(columns[rest.front()]));
    for (const Index at : rest) {
      *distance_++ = distance_to(columns[at]);
      *cell_++ = at;
    }
    *cell_++ = end;
  }

  void add_tall_block(const RowBlock& block, DistanceTo distance_to) {
    const Index height = block.rows.size(), width = count_of(block.needs);
    add_padded_length(width, height, distance_to(block.needs.front()));
    distance_ = std::transform(block.needs.begin(), block.needs.end(), distance_, distance_to);

    const Index* const columns = rows_.columns().data();
    Index* const left = cell_;
    cell_ += Offset{width} * height;
    bool is_indexed = false;
    for (Index lane = 0; lane < height; cell_ += ++lane) {
      const Extent places = rows_.places(block.rows.begin + lane);
      const auto begin = static_cast<Index>(places.begin);
      auto end = static_cast<Index>(places.end);
      for (; end > begin && columns[end - 1] >= block.rows.begin; --end)
        cell_[columns[end - 1] - block.rows.begin] = end - 1;

      if (end - begin == width) {
        for (Index p = 0; p < width; ++p) left[Offset{p} * height + lane] = begin + p;
        continue;
      }
      if (!std::exchange(is_indexed, true)) index_needs(block);
      const Index* const position = position_.data();
      for (Index place = begin; place < end; ++place)
        left[Offset{position[columns[place]]} * height + lane] = place;
    }
  }

  void index_needs(const RowBlock& block) {
    position_.resize(rows_.size());
    Index p = 0;
    for (Index* const position = position_.data(); const Index column : block.needs)
      position[column] = p++;
  }

  const SortedRows& rows_;
  Substitution& plan_;
  Distance* first_distance_;
  Distance* distance_;
  Index* unknown_;
  Index* length_;
  Index* cell_;
  Array<Index> loose_;
  Array<Index> position_;  // of each column among the needs of a block
};

}  // namespace

Substitution plan_substitution(const LowerTriangle& triangle, double task_cycles) {
  const RowBlocks found = find_row_blocks(triangle.rows);
  RowSchedule tasks = schedule_rows(found.blocks, kCyclesPerColumn, task_cycles);
  Substitution plan;
  plan.order = triangle.order;
  plan.schedule = std::move(tasks.schedule);
  size_arrays(plan, found.blocks);

  const auto write_tasks = [&](auto* distances) {
    BlockWriter writer(triangle.rows, plan, distances);
    BatchSorter sorter(found.blocks);
    for (Index task = 0; task < tasks.blocks.size(); ++task) {
      plan.cursors.push_back(writer.cursor());
      sorter.for_each_batch(tasks.blocks[task],
                            [&](Index kind, auto blocks) { writer.add_batch(kind, blocks); });
    }
    plan.cursors.push_back(writer.cursor());
  };
  if (plan.wide_distances.empty())
    write_tasks(plan.narrow_distances.data());
  else
    write_tasks(plan.wide_distances.data());
  triangle.rows.to_sources(plan.sources);
  return plan;
}

}  // namespace symplan::symbolic
