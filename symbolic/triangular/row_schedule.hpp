// Level sets, coarsened into tasks.
#pragma once

#include "symbolic/schedule.hpp"
#include "symbolic/triangular/blocks.hpp"

namespace symplan::symbolic {

/// Task t solves the runs of whole blocks in list t, which ascend.
struct RowSchedule {
  Lists<Range> runs;
  Schedule schedule;
};

/// A task is a band of levels within a window of neighbouring blocks. Windows keep the caller's
/// locality, and bands let one window start before the last has ended.
RowSchedule schedule_rows(const RowBlocks& blocks, double task_cycles);

}  // namespace symplan::symbolic
