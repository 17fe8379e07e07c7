// Graphs in which a vertex stands for several unknowns.
#pragma once

#include <span>
#include <vector>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

struct WeightedGraph {
  Graph neighbours;
  std::vector<Index> weights;

  Index size() const { return neighbours.size(); }
  Index total_weight() const { return std::accumulate(weights.begin(), weights.end(), 0); }
};

/// The graph among `vertices`, which are renamed by their places in that list.
WeightedGraph induced_subgraph(const WeightedGraph& graph, std::span<const Index> vertices);

/// A graph with each set of indistinguishable vertices merged, and without its dense rows.
class CompressedGraph {
 public:
  explicit CompressedGraph(const Graph& graph);

  const WeightedGraph& graph() const { return graph_; }
  std::span<const Index> members(Index vertex) const { return members_[vertex]; }

  /// An ordering of the original graph, with the dense rows last.
  std::vector<Index> expanded(std::span<const Index> order) const;

 private:
  WeightedGraph graph_;
  Lists<Index> members_;
  std::vector<Index> dense_;
};

}  // namespace symplan::symbolic
