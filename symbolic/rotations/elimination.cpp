#include "symbolic/rotations/elimination.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <queue>
#include <tuple>

namespace symplan::symbolic {
namespace {

constexpr Index kBlockColumns = 48;
// Fewer rotations in a column gain nothing from waves.
constexpr Index kLeastRotationsPerColumn = 4;
// Smaller groups of rows would cut the waves short.
constexpr std::size_t kLeastGroupRows = 256;

Lists<Index> rows_by_first_column(std::span<const Range> rows, Index columns) {
  return collect_lists<Index>(columns, [&](auto emit) {
    for (Index row = 0; row < count_of(rows); ++row)
      if (!rows[row].empty()) emit(rows[row].begin, row);
  });
}

// Rotating alike rows into one pivot rounds the same way each time, so the error grows like their
// number. Groups of about its root each gather into a leader first. A group's rows end together,
// so the leader gets no longer, and they lead in turn, so that the columns can share a wave.
void list_column(Elimination& plan, Index column, Index pivot, std::span<const Index> others) {
  const std::size_t group =
      std::max(kLeastGroupRows, std::bit_ceil(static_cast<std::size_t>(std::sqrt(others.size()))));
  const auto end_of = [&](Index row) { return plan.rows[row].end; };
  for (auto next = others.begin(); next != others.end();) {
    const auto last = std::ranges::upper_bound(next, others.end(), end_of(*next), {}, end_of);
    for (std::size_t left = (last - next) % group; left > 0; --left)
      plan.pairs.items.push_back({pivot, *next++});
    for (; next != last; next += group) {
      const Index leader = next[column % group];
      for (std::size_t k = 1; k < group; ++k)
        plan.pairs.items.push_back({leader, next[(column + k) % group]});
      plan.pairs.items.push_back({pivot, leader});
    }
  }
  plan.pairs.close_list();
}

void list_rotations(Elimination& plan, Index columns) {
  const Array<Range>& rows = plan.rows;
  // Among equals the newest row is the pivot, so a triangle keeps its rows when more are appended.
  const auto goes_first = [&](Index a, Index b) {
    return std::tuple(rows[a].end, rows[b].begin, a) < std::tuple(rows[b].end, rows[a].begin, b);
  };
  const Lists<Index> starting = rows_by_first_column(rows, columns);
  std::vector<Index> active, arrivals, merged;
  Offset most_active = 0, longest = 0;
  for (Index column = 0; column < columns; ++column) {
    arrivals.assign(starting[column].begin(), starting[column].end());
    std::ranges::sort(arrivals, goes_first);
    merged.resize(active.size() + arrivals.size());
    std::ranges::merge(active, arrivals, merged.begin(), goes_first);

    const std::span<const Index> others = std::span(merged).subspan(1);
    list_column(plan, column, merged.front(), others);
    active.clear();
    for (const Index row : others)
      if (rows[row].end > column + 1) active.push_back(row);
    plan.order.push_back(merged.front());
    plan.r_ends.push_back(rows[merged.back()].end);
    plan.r_entries += plan.row_of_r(column).size();
    most_active = std::max(most_active, std::ssize(merged));
    longest = std::max<Offset>(longest, plan.row_of_r(column).size());
  }
  plan.depth = most_active + longest;
}

void order_other_rows(Elimination& plan) {
  std::vector<bool> is_pivot(plan.rows.size());
  for (const Index row : plan.order) is_pivot[row] = true;
  for (Index row = 0; row < count_of(plan.rows); ++row)
    if (!is_pivot[row]) plan.order.push_back(row);
}

std::span<const LinePair> pairs_of(const Elimination& plan, Range columns) {
  return slice(plan.pairs.items,
               Extent{plan.pairs.starts[columns.begin], plan.pairs.starts[columns.end]});
}

// The columns right of a block, if they make a large rectangle that is mostly not padding.
Range columns_to_defer(const Elimination& plan, Range columns) {
  const std::span<const LinePair> pairs = pairs_of(plan, columns);
  const Range right{columns.end, std::ranges::max(slice(plan.r_ends, columns))};
  Offset entries = 0;
  for (const LinePair pair : pairs) entries += std::max(0, plan.rows[pair.y].end - right.begin);
  const bool pays = std::ssize(pairs) >= kLeastRotationsPerColumn * columns.size() &&
                    right.size() >= kBlockColumns &&
                    3 * entries >= std::ssize(pairs) * right.size();
  return pays ? right : Range{plan.columns(), plan.columns()};
}

void make_blocks(Elimination& plan) {
  StagePlanner planner(count_of(plan.rows));
  for (Index first = 0; first < plan.columns();) {
    const Range columns{first, first + std::min(kBlockColumns, plan.columns() - first)};
    const Range deferred = columns_to_defer(plan, columns);
    if (!deferred.empty())
      plan.blocks.push_back({columns, deferred, planner.plan(pairs_of(plan, columns))});
    else if (plan.blocks.empty() || !plan.blocks.back().deferred.empty())
      plan.blocks.push_back({columns, deferred, {}});
    else
      plan.blocks.back().columns.end = columns.end;
    first = columns.end;
  }
}

void lay_out_rows(Elimination& plan) {
  Array<Range> stored = plan.rows;
  const auto extend = [&](Index row, Index end) {
    stored[row].end = std::max(stored[row].end, end);
  };
  for (Index column = 0; column < plan.columns(); ++column)
    extend(plan.order[column], plan.r_ends[column]);
  for (const Elimination::Block& block : plan.blocks)
    for (const Stage& stage : block.program.stages)
      for (const Index row : stage.lines) extend(row, block.deferred.end);
  for (const Range row : stored) {
    plan.origins.push_back(plan.cells - row.begin);
    plan.cells += row.size();
  }
}

}  // namespace

EliminationCount count_elimination(std::span<const Range> rows, Index columns) {
  const Lists<Index> starting = rows_by_first_column(rows, columns);
  std::priority_queue<Index, std::vector<Index>, std::greater<>> active_ends;
  EliminationCount count;
  for (Index column = 0; column < columns; ++column) {
    for (const Index row : starting[column]) active_ends.push(rows[row].end);
    while (!active_ends.empty() && active_ends.top() <= column) active_ends.pop();
    if (active_ends.empty()) return {count.rotations, column};
    active_ends.pop();
    count.rotations += std::ssize(active_ends);
  }
  return count;
}

Elimination::Elimination(Array<Range> rows, Index columns) : rows(std::move(rows)) {
  list_rotations(*this, columns);
  order_other_rows(*this);
  make_blocks(*this);
  lay_out_rows(*this);
}

}  // namespace symplan::symbolic
