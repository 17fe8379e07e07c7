#include "symbolic/triangular/analysis.hpp"

#include <algorithm>

namespace symplan::symbolic {

TriangularAnalysis::TriangularAnalysis(const Pattern& pattern, const AnalysisOptions& options,
                                       double task_cycles)
    : pattern(pattern),
      options(options),
      task_cycles(task_cycles),
      triangle(lower_triangle_of(pattern, options.triangle, options.transposed, roles)),
      substitution(plan_substitution(triangle, task_cycles)) {}

const Dependents& TriangularAnalysis::dependents() const {
  std::call_once(dependents_made_, [&] { dependents_ = dependents_of(triangle); });
  return dependents_;
}

const Array<Index>& TriangularAnalysis::levels() const {
  std::call_once(levels_made_, [&] {
    levels_ = levels_of_rows(triangle.needs);
    if (triangle.order.is_reversed) std::reverse(levels_.begin(), levels_.end());
  });
  return levels_;
}

// Whatever depends on an unknown that is reached is reached too, so whole columns are taken.
ReachAnalysis::ReachAnalysis(std::shared_ptr<const TriangularAnalysis> analysis,
                             std::span<const Index> b_rows)
    : whole(std::move(analysis)) {
  const Dependents& dependents = whole->dependents();
  auto finder = whole->reach_finders.borrow();
  const auto reached = finder->find(dependents, b_rows);
  rows.assign(reached.begin(), reached.end());
  const auto place_of = finder->places();
  for (const Index row : b_rows) b_places.push_back(place_of[row]);

  LowerTriangle pruned;
  const StepOrder order = pruned.order = {count_of(rows), whole->triangle.order.is_reversed};
  pruned.zero = whole->triangle.zero;
  for (Index step = 0; step < order.size; ++step)
    pruned.reciprocals.push_back(
        whole->triangle.reciprocals[whole->triangle.order(rows[order(step)])]);
  collect_entries(order.size, pruned.needs, pruned.sources, [&](auto emit) {
    const Array<Offset>& starts = dependents.rows.starts;
    for (Index step = 0; step < order.size; ++step)
      for (Offset at = starts[rows[order(step)]]; at < starts[rows[order(step)] + 1]; ++at)
        emit(order(place_of[dependents.rows.items[at]]), step, dependents.sources[at]);
  });
  entries = std::ssize(pruned.sources) + order.size;
  substitution = plan_substitution(pruned, whole->task_cycles);
}

}  // namespace symplan::symbolic
