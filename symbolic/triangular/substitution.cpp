#include "symbolic/triangular/substitution.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "symbolic/triangular/batches.hpp"
#include "symbolic/triangular/row_schedule.hpp"

namespace symplan::symbolic {
namespace {

// Appends blocks to the plan's arrays.
template <class Distance>
class BlockWriter {
 public:
  BlockWriter(const SortedRows& rows, const RowBlocks& blocks, Substitution& plan,
              RawArray<Distance>& distances)
      : rows_(rows), blocks_(blocks), plan_(plan), distances_(distances) {
    // Quads leave some of the distances unused.
    distances.resize(blocks.totals.needs);
    plan.unknowns.resize(blocks.totals.blocks);
    plan.lengths.resize(2 * Offset{blocks.totals.listed});
  }

  void begin_task() {
    at_.batch = count_of(plan_.batches);
    plan_.cursors.push_back(at_);
  }

  void add_batch(BlockList list) {
    const Index first_block = at_.block;
    if (list.kind < kLongRow) {
      with_constant<0, kLongRow - 1>(list.kind,
                                     [&]<Index Needs>() { add_short_rows<Needs>(list); });
    } else {
      for (Index row = list.first; row != kNone; row = list.next[row]) {
        plan_.unknowns[at_.block++] = plan_.order(row);
        list.kind == kLongRow ? add_long_row(blocks_[row]) : add_tall_block(blocks_[row]);
      }
    }
    // A batch runs in order, so it may go on into the next level.
    if (count_of(plan_.batches) == at_.batch || plan_.batches.back().kind != list.kind)
      plan_.batches.push_back({list.kind, 0});
    plan_.batches.back().blocks += at_.block - first_block;
  }

 private:
  // From a row to a column, both as steps.
  auto distance_from(Index row) const {
    const Index flip = plan_.order.is_reversed ? -1 : 0;
    return [flip, origin = (row ^ flip) - plan_.bias](Index column) {
      return static_cast<Distance>((column ^ flip) - origin);
    };
  }

  template <Index Needs>
  void add_short_rows(BlockList list) {
    const StepOrder order = plan_.order;
    Index* const unknowns = plan_.unknowns.data() + at_.block;
    Distance* const distances = distances_.data() + at_.distance;
    Offset count = 0;
    for (Index row = list.first; row != kNone; row = list.next[row], ++count) {
      std::array<Index, Needs> needs;
      std::copy_n(rows_[row].data(), Needs, needs.data());
      std::ranges::transform(needs, distances + count * Needs, distance_from(row));
      unknowns[count] = order(row);
    }
    at_.block += static_cast<Index>(count);
    at_.distance += count * Needs;
    at_.cell += count * (Needs + 1);
  }

  // The padding comes first, and repeats the first column.
  void add_columns(Range rows, std::span<const Index> needs) {
    const auto distance_to = distance_from(rows.begin);
    const Index height = rows.size();
    const Index width = plan_.lengths[at_.length++] =
        round_up(count_of(needs), length_unit(height));
    Distance* const distances = distances_.data() + at_.distance;
    std::fill_n(distances, kQuad - 1, distance_to(needs.front()));
    std::ranges::transform(needs, distances + (width - count_of(needs)), distance_to);
    at_.distance += width;
    at_.cell += Offset{width} * height + triangle_size(height);
  }

  void add_tall_block(const RowBlock& block) {
    plan_.lengths[at_.length++] = block.shape.bits;
    add_columns(block.rows, block.needs);
  }

  // The last four needs stay loose: they were only just stored, one by one, and a vector load would
  // wait for them to reach the cache.
  void add_long_row(const RowBlock& row) {
    const std::span<const Index> needs = row.needs;
    const Index length = count_of(needs);
    const auto begins_quad = [&](Index at) {
      return at + 2 * kQuad <= length && needs[at + kQuad - 1] == needs[at] + kQuad - 1;
    };
    Index at = 0;
    while (at < length && !begins_quad(at)) ++at;
    if (at == length) {
      plan_.lengths[at_.length++] = 0;
      return add_columns(row.rows, needs);
    }

    if (plan_.slots.empty()) plan_.slots.resize(rows_.columns().size());
    if (count_of(loose_) < length) loose_.resize(2 * needs.size());
    Index* const slots = plan_.slots.data() + rows_.starts()[row.rows.begin];
    Distance* const distances = distances_.data() + at_.distance;
    const auto distance_to = distance_from(row.rows.begin);
    const StepOrder lanes{kQuad, plan_.order.is_reversed};
    Index quads = 0, loose = 0, slot = round_up(length, kQuad) - 1;
    for (at = 0; at < length;) {
      if (!begins_quad(at)) {
        loose_[loose++] = at++;
        continue;
      }
      distances[quads++] = distance_to(needs[at + lanes(0)]);
      for (Index lane = 0; lane < kQuad; ++lane) slots[at + lane] = slot - lanes(lane);
      at += kQuad;
      slot -= kQuad;
    }
    plan_.lengths[at_.length++] = quads;
    at_.distance += quads;
    at_.cell += Offset{quads} * kQuad;

    for (Index k = 0; k < loose; ++k) {
      slots[loose_[k]] = loose - 1 - k;
      loose_[k] = needs[loose_[k]];
    }
    add_columns(row.rows, slice(loose_, Range{0, loose}));
  }

  const SortedRows& rows_;
  const RowBlocks& blocks_;
  Substitution& plan_;
  RawArray<Distance>& distances_;
  Substitution::Cursor at_;  // its batch is the task's first
  RawArray<Index> loose_;
};

}  // namespace

Substitution plan_substitution(const LowerTriangle& triangle, double task_cycles) {
  RowBlocks blocks(triangle.rows);
  RowSchedule tasks = schedule_rows(blocks, task_cycles);
  Substitution plan;
  plan.order = triangle.order;
  plan.schedule = std::move(tasks.schedule);
  plan.bias = plan.order.is_reversed ? 0 : blocks.totals.band;
  plan.slots = std::move(blocks.slots);
  plan.cells = blocks.totals.cells;
  plan.tall_blocks = blocks.totals.tall_blocks;
  plan.batches.reserve(blocks.totals.blocks / 4);

  const auto write_tasks = [&](auto& distances) {
    BlockWriter writer(triangle.rows, blocks, plan, distances);
    BatchSorter sorter(blocks);
    for (Index task = 0; task < tasks.runs.size(); ++task) {
      writer.begin_task();
      sorter.for_each_batch(tasks.runs[task], [&](BlockList list) { writer.add_batch(list); });
    }
    writer.begin_task();
  };
  if (blocks.totals.band <= std::numeric_limits<std::uint16_t>::max())
    write_tasks(plan.narrow_distances);
  else
    write_tasks(plan.wide_distances);
  return plan;
}

}  // namespace symplan::symbolic
