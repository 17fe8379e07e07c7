// Level sets, coarsened: tasks for any computation in which a row waits for some earlier rows.
#pragma once

#include <vector>

#include "symbolic/schedule.hpp"

namespace symplan::symbolic {

/// Task t computes the rows in list t, in that order, which ascends.
struct RowSchedule {
  Lists<Index> rows;
  Schedule schedule;
};

RowSchedule in_one_task(Index rows, double cycles);

/// Each row's longest path. List i of `needs` holds the rows that row i waits for, all below i.
Array<Index> levels_of_rows(const Lists<Index>& needs);

/// A task is a band of levels within a window of neighbouring rows. Windows keep the caller's
/// locality, and bands let one window start before the last has ended. A row takes about
/// `cycles_per_entry` for itself and for each of its needs.
RowSchedule schedule_rows(const Lists<Index>& needs, double cycles_per_entry,
                          double task_cycles = 30e3);

}  // namespace symplan::symbolic
