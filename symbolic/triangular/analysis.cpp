#include "symbolic/triangular/analysis.hpp"

#include <algorithm>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

TriangularAnalysis::TriangularAnalysis(const Pattern& pattern, const AnalysisOptions& options,
                                       double task_cycles)
    : pattern(pattern),
      options(options),
      task_cycles(task_cycles),
      stored(pattern),
      triangle(
          lower_triangle_of(stored.lines, pattern.is_csr(), options.triangle, options.transposed)),
      substitution(plan_substitution(triangle, task_cycles)) {}

const Dependents& TriangularAnalysis::dependents() const {
  std::call_once(dependents_made_, [&] { dependents_ = dependents_of(triangle); });
  return dependents_;
}

const Array<Index>& TriangularAnalysis::levels() const {
  std::call_once(levels_made_, [&] {
    const SortedRows& rows = triangle.rows;
    levels_.assign(rows.size(), 0);
    for (Index row = 0; row < rows.size(); ++row)
      for (const Index needed : rows[row].first(rows.length(row) - 1))
        levels_[row] = std::max(levels_[row], levels_[needed] + 1);
    if (triangle.order.is_reversed) std::reverse(levels_.begin(), levels_.end());
  });
  return levels_;
}

Offset TriangularAnalysis::count_ignored() const {
  Offset ignored = 0;
  pattern.for_each_entry([&](Index row, Index column, Index /*entry*/) {
    ignored += static_cast<Offset>(!is_read(options.triangle, row, column));
  });
  return ignored;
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

  const StepOrder order{count_of(rows), whole->triangle.order.is_reversed};
  Offset entries = order.size;
  for (const Index unknown : rows) entries += dependents.rows.length(unknown);
  SortedRows::Arrays columns(order.size, entries);
  for (Index step = 0, place = 0; step < order.size; columns.starts[++step] = place) {
    const Index unknown = rows[order(step)];
    columns.columns[place] = step;
    columns.sources[place++] = dependents.diagonal_position(unknown);
    const Array<Offset>& starts = dependents.rows.starts;
    for (Offset at = starts[unknown]; at < starts[unknown + 1]; ++at) {
      columns.columns[place] = order(place_of[dependents.rows.items[at]]);
      columns.sources[place++] = static_cast<Index>(at);
    }
  }
  triangle = {order, transposed(SortedRows(std::move(columns)))};
  if (!has_few_entries(triangle)) substitution = plan_substitution(triangle, whole->task_cycles);
}

}  // namespace symplan::symbolic
