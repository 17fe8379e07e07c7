// Bottom-up orderings: always eliminate the vertex that looks cheapest now.
#pragma once

#include <span>
#include <vector>

#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

/// What makes a vertex cheap.
enum class Greed {
  degree,     // few neighbours
  fill,       // few new edges
  mean_fill,  // few new edges for each unknown that it holds
  root_fill,  // between those two: new edges over the square root of its unknowns
};

/// Every vertex of one stage comes before any of the next. Stages count from 0.
std::vector<Index> greedy_ordering(const WeightedGraph& graph, std::span<const Index> stages,
                                   Greed greed);

}  // namespace symplan::symbolic
