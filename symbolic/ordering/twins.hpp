// Finds the blocks of a matrix from its graph.
#pragma once

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// Twins are neighbours that have the same other neighbours. Gives each vertex its first twin,
/// which may be itself.
Array<Index> first_twins(const Graph& graph);

/// Whether two equally long lists differ only in that each vertex names the other, as the sorted
/// lists of consecutive twins do. The loop runs in vectors.
inline bool agree_in_order(const Graph& graph, Index a, Index b) {
  const auto mine = graph[a], theirs = graph[b];
  Index differences = 0;
  for (std::size_t at = 0; at < mine.size(); ++at)
    differences |= (mine[at] == b ? a : mine[at]) ^ theirs[at];
  return differences == 0;
}

/// Such a graph has too few twins to repay a search.
inline bool is_too_sparse_for_twins(const Graph& graph) {
  constexpr double kFewNeighbours = 4.5;
  return static_cast<double>(graph.items.size()) <= kFewNeighbours * graph.size();
}

/// Judges by a sample of a graph that is not empty.
bool seems_to_have_twins(const Graph& graph);

}  // namespace symplan::symbolic
