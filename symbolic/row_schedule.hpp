// Level sets, coarsened: tasks for any computation in which a row waits for some earlier rows.
#pragma once

#include "symbolic/schedule.hpp"
#include "symbolic/sorted_rows.hpp"

namespace symplan::symbolic {

/// Neighbouring rows that are computed together.
struct RowBlock {
  Range rows;
  std::span<const Index> needs;  // the earlier rows that they wait for, ascending
};

inline RowBlock single_row(const SortedRows& lower, Index row) {
  return {{row, row + 1}, lower[row].first(lower.length(row) - 1)};
}

inline void set_rows(Index* by_row, Range rows, Index value) {
  by_row[rows.begin] = value;
  for (Index row = rows.begin + 1; row < rows.end; ++row) by_row[row] = value;
}

/// Task t computes the blocks in list t, in that order, which ascends.
struct RowSchedule {
  Lists<Index> blocks;
  Schedule schedule;
};

RowSchedule in_one_task(Index blocks, double cycles);

/// Each row's longest path.
Array<Index> levels_of_rows(const SortedRows& lower);

/// A task is a band of levels within a window of neighbouring blocks. Windows keep the caller's
/// locality, and bands let one window start before the last has ended. A block takes about
/// `cycles_per_entry` for itself and for each of its needs.
RowSchedule schedule_rows(std::span<const RowBlock> blocks, double cycles_per_entry,
                          double task_cycles = 30e3);

}  // namespace symplan::symbolic
