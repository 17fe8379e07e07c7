// A graph of tasks, which is all that the runner knows of any plan.
#pragma once

#include <vector>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Below this, a second thread cannot pay.
inline constexpr double kLeastParallelism = 1.15;

/// Tasks are numbered in the best order for one thread. Any order that respects the edges must
/// give the same bits.
struct Schedule {
  Lists<Index> successors;
  Array<Index> predecessor_counts;
  std::vector<float> costs;  // predicted cycles
  Array<float> urgencies;    // the cost of the longest path that begins with each task
  double work = 0;
  double critical_path = 0;

  Index size() const { return count_of(costs); }
  double parallelism() const { return critical_path > 0 ? work / critical_path : 1; }
};

/// A schedule, and what each of its tasks does.
template <class Step>
struct Program {
  Array<Step> steps;
  Schedule schedule;
};

struct Edge {
  Index before, after;
};

Schedule make_schedule(std::vector<float> costs, std::span<const Edge> edges);

template <class Step>
class ProgramBuilder {
 public:
  ProgramBuilder() {
    constexpr int kFew = 8;
    steps_.reserve(kFew);
    costs_.reserve(kFew);
    edges_.reserve(kFew);
  }

  /// Adds a task that waits for each of `earlier` that is not kNone.
  Index add(const Step& step, double cost, std::span<const Index> earlier) {
    const Index task = count_of(steps_);
    steps_.push_back(step);
    costs_.push_back(static_cast<float>(cost));
    for (const Index before : earlier)
      if (before != kNone) edges_.push_back({before, task});
    return task;
  }

  Index add(const Step& step, double cost, std::initializer_list<Index> earlier) {
    return add(step, cost, std::span(earlier.begin(), earlier.size()));
  }

  Program<Step> finish() { return {std::move(steps_), make_schedule(std::move(costs_), edges_)}; }

 private:
  Array<Step> steps_;
  std::vector<float> costs_;
  Array<Edge> edges_;
};

}  // namespace symplan::symbolic
