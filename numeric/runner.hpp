// Runs any schedule, on one thread or on many.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "symbolic/schedule.hpp"
#include "symbolic/threads.hpp"

namespace symplan::numeric {

using symbolic::Index;
using symbolic::Offset;
using symbolic::Range;
using symbolic::Schedule;

struct Job {
  const Schedule& schedule;
  /// Worker 0 is the calling thread. The others help if they arrive; the run never needs them.
  int workers;
  /// At least runner_scratch_bytes(), aligned for an Index.
  std::span<std::byte> scratch;
  /// Called with a task and a worker.
  symbolic::Callback<Index, int> body;
  /// Gets the finished share of the work, on the calling thread. If it throws, the run ends.
  const std::function<void(double)>* progress = nullptr;
};

inline std::size_t runner_scratch_bytes(const Schedule& schedule) {
  return 2 * sizeof(Index) * schedule.size();
}

/// How many workers pay off, at most `threads` (0 for all), if tasks take `scale` times their cost.
/// It is 1, without a call to TBB, for little work and in a forked child.
int workers_for(const Schedule& schedule, int threads, double scale = 1);

void run(const Job& job);

/// Tests pass their own, which takes the tasks in another valid order.
using Runner = void (*)(const Job&);

}  // namespace symplan::numeric
