#include "symbolic/row_schedule.hpp"

#include <algorithm>

#include <symplan/pattern.hpp>

namespace symplan::symbolic {
namespace {

// More bands let more windows overlap, but cut the caller's runs of rows shorter.
constexpr Index kBandsPerWindow = 6;
// Beyond this many, tasks grow instead.
constexpr Offset kMostWindows = 16;
// Fewer tasks than this would not pay for a second thread.
constexpr double kFewestTasks = 6;

class Work {
 public:
  explicit Work(const Lists<Index>& needs) : needs_(needs) {}

  Offset before(Index row) const { return needs_.starts[row] + kPerRow * row; }
  Offset of(Index row) const { return needs_.length(row) + kPerRow; }

 private:
  static constexpr Offset kPerRow = 1;
  const Lists<Index>& needs_;
};

// Levels, except that along a chain of neighbouring rows they rise only in long jumps, so that
// bands leave such runs whole. No row is below one that it needs, which is all that bands require.
Array<Index> coarse_levels(const Lists<Index>& needs) {
  constexpr Index kRun = 128;
  Array<Index> levels(needs.size());
  Index links = 0;
  for (Index row = 0; row < needs.size(); ++row) {
    std::span<const Index> needed = needs[row];
    links = !needed.empty() && needed.back() == row - 1 ? links + 1 : 0;
    Index level = 0;
    if (links > 0) {
      level = levels[row - 1] + (links % kRun == 0 ? kRun : 0);
      needed = needed.first(needed.size() - 1);
    }
    for (const Index earlier : needed) level = std::max(level, levels[earlier] + 1);
    levels[row] = std::min<Index>(level, kMaxIndex - kRun);
  }
  return levels;
}

// Gives the window's rows to new tasks, in bands of about equal work. Returns the next free task.
Index assign_bands(Range window, const Work& work, const Array<Index>& levels, Index task,
                   Array<Index>& task_of_row) {
  const auto [lowest, highest] = std::ranges::minmax(slice(levels, window));
  Array<Offset> by_level(highest - lowest + 1);
  for (Index row = window.begin; row < window.end; ++row)
    by_level[levels[row] - lowest] += work.of(row);

  const Offset share = (work.before(window.end) - work.before(window.begin)) / kBandsPerWindow;
  Offset filled = 0;
  for (Offset& level : by_level) {
    if (filled > 0 && level > 0 && filled + level / 2 > share) {
      ++task;
      filled = 0;
    }
    filled += std::exchange(level, task);
  }
  for (Index row = window.begin; row < window.end; ++row)
    task_of_row[row] = static_cast<Index>(by_level[levels[row] - lowest]);
  return task + 1;
}

}  // namespace

Array<Index> levels_of_rows(const Lists<Index>& needs) {
  Array<Index> levels(needs.size());
  for (Index row = 0; row < needs.size(); ++row) {
    Index level = 0;
    for (const Index needed : needs[row]) level = std::max(level, levels[needed] + 1);
    levels[row] = level;
  }
  return levels;
}

RowSchedule in_one_task(Index rows, double cycles) {
  RowSchedule all{{{0, rows}, Array<Index>(rows)}, make_schedule({static_cast<float>(cycles)}, {})};
  std::iota(all.rows.items.begin(), all.rows.items.end(), 0);
  return all;
}

RowSchedule schedule_rows(const Lists<Index>& needs, double cycles_per_entry, double task_cycles) {
  const Index rows = needs.size();
  const Work work(needs);
  const double cycles = cycles_per_entry * static_cast<double>(work.before(rows));
  const auto one_task = [&] { return in_one_task(rows, cycles); };
  if (cycles <= kFewestTasks * task_cycles) return one_task();

  const auto windows = static_cast<Offset>(
      std::clamp<double>(cycles / (kBandsPerWindow * task_cycles), 1, kMostWindows));
  const Array<Index> levels = coarse_levels(needs);
  Array<Index> task_of_row(rows);
  Index tasks = 0;
  Range window;
  for (Offset number = 1; number <= windows; ++number) {
    window.begin = window.end;
    const Offset until = work.before(rows) * number / windows;
    while (work.before(window.end) < until) ++window.end;
    if (!window.empty()) tasks = assign_bands(window, work, levels, tasks, task_of_row);
  }

  // Tasks are few, so their edges are marked in a table.
  Array<char> waits(Offset{tasks} * tasks);
  std::vector<float> costs(tasks);
  Lists<Index> members = members_of(task_of_row, tasks);
  Array<Edge> edges;
  for (Index task = 0; task < tasks; ++task) {
    char* const waits_for = &waits[Offset{task} * tasks];
    Offset entries = 0;
    for (const Index row : members[task]) {
      entries += work.of(row);
      for (const Index needed : needs[row]) waits_for[task_of_row[needed]] = 1;
    }
    costs[task] = static_cast<float>(cycles_per_entry * static_cast<double>(entries));
    for (Index earlier = 0; earlier < task; ++earlier)
      if (waits_for[earlier] != 0) edges.push_back({earlier, task});
  }
  Schedule schedule = make_schedule(std::move(costs), edges);
  // Bands that no second thread can use would only scatter the rows.
  if (schedule.parallelism() < kLeastParallelism) return one_task();
  return {std::move(members), std::move(schedule)};
}

}  // namespace symplan::symbolic
