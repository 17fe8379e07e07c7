// Graphs in which a vertex stands for several unknowns.
#pragma once

#include <span>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

struct WeightedGraph {
  Graph neighbours;
  Array<Index> weights;

  Index size() const { return neighbours.size(); }
  Index total_weight() const { return std::accumulate(weights.begin(), weights.end(), 0); }
};

/// The neighbours of `vertices` that have a place, each renamed by that place.
Graph restricted(const Graph& graph, std::span<const Index> vertices,
                 std::span<const Index> place_of);

/// The graph among `vertices`, which are renamed by their places in that list.
WeightedGraph induced_subgraph(const Graph& graph, const Array<Index>& weights,
                               std::span<const Index> vertices);

/// A vertex with so many neighbours would make most methods quadratic, and belongs last.
inline bool is_dense_row(const Graph& graph, Index vertex) {
  const Offset degree = graph.length(vertex);
  return degree * degree > 100 * Offset{graph.size()};
}

/// A graph with one vertex for each group, and the sum of the edge weights behind each of its
/// edges.
struct Contraction {
  Graph neighbours;
  Array<Index> edge_weights;
};

/// `members` and `group_of` describe the same groups. Without edge weights, each is 1.
Contraction contracted(const Graph& graph, std::span<const Index> edge_weights,
                       const Lists<Index>& members, std::span<const Index> group_of);

}  // namespace symplan::symbolic
