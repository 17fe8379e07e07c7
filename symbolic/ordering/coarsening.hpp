// Ever smaller graphs with the shape of a large one.
#pragma once

#include <random>
#include <span>

#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

/// Its sequence is fixed by the standard, which that of the distributions is not.
using Random = std::minstd_rand;

struct Level {
  WeightedGraph graph;
  Array<Index> coarse_of;  // for each vertex of the next finer graph
};

/// Joins vertices in pairs, again and again. Without a generator it takes them in their own
/// order, which is quicker.
Array<Level> coarsened(const WeightedGraph& graph, Random* random);

/// The levels of `subgraph`, which has these vertices of the graph that `levels` were made from.
/// That is far quicker than coarsening again.
Array<Level> restricted(std::span<const Level> levels, const WeightedGraph& subgraph,
                        std::span<const Index> vertices);

}  // namespace symplan::symbolic
