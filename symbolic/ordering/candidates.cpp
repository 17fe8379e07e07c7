#include "symbolic/ordering/candidates.hpp"

#include <algorithm>

#include "symbolic/ordering/min_degree.hpp"
#include "symbolic/ordering/tiny_graph.hpp"

namespace symplan::symbolic {

Candidates::Candidates(const Graph& graph, const AnalysisOptions& options)
    : shrunk_(graph, options), threads_(options.threads) {
  const Graph& left = shrunk_.neighbours();
  const Array<Index>& is_last = shrunk_.is_last();
  for (Index vertex = 0; vertex < left.size(); ++vertex) {
    const bool is_final = !is_last.empty() && is_last[vertex] != 0;
    if (!is_final && !is_dense_row(left, vertex)) continue;
    lateness_.resize(left.size());
    lateness_[vertex] = is_final ? kLastUnknown : kDenseRow;
  }
}

EliminationTree Candidates::min_degree() const {
  const auto method = is_tiny(graph()) ? tiny_min_degree : min_degree_ordering;
  return shrunk_.expanded(method(graph(), shrunk_.weights(), lateness_));
}

EliminationTree Candidates::min_fill(Greed greed) const {
  return shrunk_.expanded(greedy_ordering(graph(), shrunk_.weights(), lateness_, greed));
}

EliminationTree Candidates::quick_dissection() const {
  const Array<Index> stages = stages_of(dissect({}), /*joined_lowest=*/1, /*joined_highest=*/3);
  return shrunk_.expanded(min_degree_ordering(graph(), shrunk_.weights(), stages));
}

Dissection Candidates::dissect(const DissectionEffort& effort) const {
  if (lateness_.empty()) return {{graph(), shrunk_.weights()}, effort, threads_};
  Array<Index> early = identity_permutation(graph().size());
  std::erase_if(early, [&](Index vertex) { return is_late(vertex); });
  return {induced_subgraph(graph(), shrunk_.weights(), early), effort, threads_};
}

EliminationTree Candidates::completed(const Dissection& dissection, Completion how) const {
  const Array<Index> stages = stages_of(dissection, how.joined_lowest, how.joined_highest);
  return shrunk_.expanded(greedy_ordering(graph(), shrunk_.weights(), stages, how.greed));
}

// Dense rows follow all separators, and the last unknowns follow them.
Array<Index> Candidates::stages_of(const Dissection& dissection, int joined_lowest,
                                   int joined_highest) const {
  const Array<Index> of_early = dissection.stages(joined_lowest, joined_highest);
  const Index top = of_early.empty() ? 0 : std::ranges::max(of_early);
  Array<Index> stages(graph().size());
  for (Index vertex = 0, early = 0; vertex < graph().size(); ++vertex)
    stages[vertex] = is_late(vertex) ? top + lateness_[vertex] : of_early[early++];
  return stages;
}

}  // namespace symplan::symbolic
