#include "symbolic/ordering/weighted_graph.hpp"

#include <algorithm>
#include <cmath>

namespace symplan::symbolic {
namespace {

// A vertex with this many neighbours would make a greedy ordering quadratic, and belongs last.
Index dense_degree(Index vertices) {
  return std::max(16, static_cast<Index>(10 * std::sqrt(vertices)));
}

std::uint64_t scrambled(std::uint64_t vertex) {
  const std::uint64_t bits = (vertex + 1) * 0x9E3779B97F4A7C15U;
  return bits ^ bits >> 29;
}

// Indistinguishable vertices are neighbours, and have the same other neighbours. Each joins the
// first such vertex. Two that only have the same fingerprint would cost fill, never correctness.
std::vector<Index> leaders_of(const Graph& graph) {
  std::vector<std::uint64_t> fingerprints(graph.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    fingerprints[vertex] = scrambled(vertex);
    for (const Index neighbour : graph[vertex]) fingerprints[vertex] += scrambled(neighbour);
  }
  std::vector<Index> leaders = identity_permutation(graph.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    if (leaders[vertex] != vertex) continue;
    for (const Index neighbour : graph[vertex])
      if (fingerprints[neighbour] == fingerprints[vertex] && neighbour > vertex)
        leaders[neighbour] = vertex;
  }
  return leaders;
}

// The neighbours of `vertices` that have a place, by that place.
Graph restricted(const Graph& graph, std::span<const Index> vertices,
                 std::span<const Index> place_of) {
  Graph result;
  Offset most = 0;
  for (const Index vertex : vertices) most += graph.length(vertex);
  result.items.resize(most + 1);
  result.starts.reserve(vertices.size() + 1);
  Offset kept = 0;
  for (const Index vertex : vertices) {
    for (const Index neighbour : graph[vertex]) {
      result.items[kept] = place_of[neighbour];
      kept += static_cast<Offset>(place_of[neighbour] != kNone);
    }
    result.starts.push_back(kept);
  }
  result.items.resize(kept);
  return result;
}

}  // namespace

WeightedGraph induced_subgraph(const WeightedGraph& graph, std::span<const Index> vertices) {
  std::vector<Index> place_of(graph.size(), kNone);
  for (Index place = 0; place < count_of(vertices); ++place) place_of[vertices[place]] = place;
  return {restricted(graph.neighbours, vertices, place_of), gathered(graph.weights, vertices)};
}

CompressedGraph::CompressedGraph(const Graph& graph) {
  const std::vector<Index> leaders = leaders_of(graph);
  std::vector<Index> kept;
  std::vector<Index> place_of(graph.size(), kNone);
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    if (graph.length(leaders[vertex]) > dense_degree(graph.size())) {
      dense_.push_back(vertex);
    } else if (leaders[vertex] == vertex) {
      place_of[vertex] = count_of(kept);
      kept.push_back(vertex);
    }
  }
  members_ = members_of(gathered(place_of, leaders), count_of(kept));
  graph_.neighbours = restricted(graph, kept, place_of);
  for (Index vertex = 0; vertex < members_.size(); ++vertex)
    graph_.weights.push_back(members_.length(vertex));
}

std::vector<Index> CompressedGraph::expanded(std::span<const Index> order) const {
  std::vector<Index> result;
  result.reserve(members_.items.size() + dense_.size());
  for (const Index vertex : order)
    for (const Index member : members_[vertex]) result.push_back(member);
  result.insert(result.end(), dense_.begin(), dense_.end());
  return result;
}

}  // namespace symplan::symbolic
