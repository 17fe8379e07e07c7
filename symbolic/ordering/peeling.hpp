// Eliminates leaves and chains, which are most of a network and need no ordering method.
#pragma once

#include <array>
#include <optional>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

struct Peeling {
  /// A vertex, its neighbours at the time (or the graph's size for none), and its column count.
  struct Step {
    Index vertex;
    std::array<Index, 2> neighbours;
    Index count;
  };

  Array<Step> steps;
  WeightedGraph core;     // what is left, with the edges that the chains left behind
  Array<Index> vertices;  // of the core, in the whole graph

  /// The steps, followed by an elimination of the core.
  EliminationTree before(const EliminationTree& of_core) const;
};

/// Gives nothing if it would not pay. No vertex with a mark in `is_kept`, which may be empty, goes.
std::optional<Peeling> peeled(const Graph& graph, const Array<Index>& weights,
                              std::span<const Index> is_kept);

}  // namespace symplan::symbolic
