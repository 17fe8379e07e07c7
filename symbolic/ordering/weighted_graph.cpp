#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

Graph restricted(const Graph& graph, std::span<const Index> vertices,
                 std::span<const Index> place_of) {
  Graph result;
  Offset most = 0;
  for (const Index vertex : vertices) most += graph.length(vertex);
  result.items.resize(most + 1);
  result.starts.resize(vertices.size() + 1);
  Offset kept = 0;
  for (std::size_t at = 0; at < vertices.size(); ++at) {
    for (const Index neighbour : graph[vertices[at]]) {
      const Index place = result.items[kept] = place_of[neighbour];
      kept += static_cast<Offset>(place != kNone);
    }
    result.starts[at + 1] = kept;
  }
  result.items.resize(kept);
  return result;
}

WeightedGraph induced_subgraph(const Graph& graph, const Array<Index>& weights,
                               std::span<const Index> vertices) {
  Array<Index> place_of(graph.size(), kNone);
  for (Index place = 0; place < count_of(vertices); ++place) place_of[vertices[place]] = place;
  return {restricted(graph, vertices, place_of), gathered(weights, vertices)};
}

// Whether an edge is new cannot be predicted, so no branch asks. Edges within a group go to a spare
// place at the end.
Contraction contracted(const Graph& graph, std::span<const Index> edge_weights,
                       const Lists<Index>& members, std::span<const Index> group_of) {
  const Offset spare = std::ssize(graph.items);
  Contraction result;
  result.neighbours.starts.resize(members.size() + 1);
  result.neighbours.items.resize(spare + 1);
  result.edge_weights.resize(spare + 1);
  Index* const items = result.neighbours.items.data();
  Index* const sums = result.edge_weights.data();

  Array<Offset> edge_to(members.size(), kNone);
  Offset end = 0;
  for (Index group = 0; group < members.size(); ++group) {
    const Offset begin = end;
    edge_to[group] = spare;
    for (const Index vertex : members[group])
      for (Offset edge = graph.starts[vertex], last = graph.starts[vertex + 1]; edge < last;
           ++edge) {
        const Index other = group_of[graph.items[edge]];
        const Offset known = edge_to[other];
        const auto is_new = static_cast<Offset>(known < begin);
        const Offset place = edge_to[other] = known + ((end - known) & -is_new);
        end += is_new;
        items[place] = other;
        sums[place] += edge_weights.empty() ? 1 : edge_weights[edge];
      }
    edge_to[group] = kNone;
    sums[spare] = 0;
    result.neighbours.starts[group + 1] = end;
  }
  result.neighbours.items.resize(end);
  result.edge_weights.resize(end);
  return result;
}

}  // namespace symplan::symbolic
