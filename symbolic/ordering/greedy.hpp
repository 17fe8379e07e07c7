// Bottom-up orderings: always eliminate the vertex that looks cheapest now.
#pragma once

#include <span>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

/// What makes a vertex cheap.
enum class Greed {
  degree,     // few neighbours
  fill,       // few new edges
  mean_fill,  // few new edges for each unknown that it holds
  root_fill,  // between those two: new edges over the square root of its unknowns
};

/// Slower and better than min_degree_ordering(), with the same arguments. A dense row that is not
/// in stage 0 takes no part, and comes last.
EliminationTree greedy_ordering(const Graph& graph, const Array<Index>& weights,
                                std::span<const Index> stages, Greed greed);

}  // namespace symplan::symbolic
