// Picks the ordering with the least predicted time.
#pragma once

#include <symplan/options.hpp>

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

struct ChosenOrdering {
  Ordering method;
  EliminationTree tree;
  /// Of the last ordering that was made from scratch, if this one is reused.
  double fresh_flops = 0;
};

/// The choice depends only on the graph and the options: never on timing or threads.
ChosenOrdering choose_ordering(const Graph& graph, const AnalysisOptions& options);

/// What an earlier plan knows of its ordering.
struct EarlierOrdering {
  const EliminationTree& tree;
  double fresh_flops;
  Array<char> is_changed;  // from changed_unknowns()
};

/// Mends the earlier ordering, unless one from scratch is predicted to be quicker in all.
ChosenOrdering choose_ordering(const Graph& graph, EarlierOrdering earlier,
                               const AnalysisOptions& options);

}  // namespace symplan::symbolic
