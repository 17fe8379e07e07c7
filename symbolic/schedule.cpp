#include "symbolic/schedule.hpp"

#include <algorithm>

namespace symplan::symbolic {

Schedule make_schedule(std::vector<float> costs, std::span<const Edge> edges) {
  Schedule schedule;
  schedule.costs = std::move(costs);
  schedule.successors = collect_lists<Index>(schedule.size(), [&](auto emit) {
    for (const Edge edge : edges) emit(edge.before, edge.after);
  });
  schedule.predecessor_counts.resize(schedule.size());
  for (const Edge edge : edges) ++schedule.predecessor_counts[edge.after];

  Array<double> paths(schedule.size());
  for (Index task = schedule.size() - 1; task >= 0; --task) {
    for (const Index next : schedule.successors[task])
      paths[task] = std::max(paths[task], paths[next]);
    paths[task] += schedule.costs[task];
    schedule.work += schedule.costs[task];
    schedule.critical_path = std::max(schedule.critical_path, paths[task]);
  }
  schedule.urgencies.assign(paths.begin(), paths.end());
  return schedule;
}

}  // namespace symplan::symbolic
