#include "symbolic/graph.hpp"

namespace symplan::symbolic {

Graph graph_of(const Pattern& pattern, Triangle triangle) {
  Graph graph = collect_lists<Index>(pattern.rows(), [&](auto emit) {
    pattern.for_each_entry([&](Index row, Index column, Index) {
      if (row == column || !is_read(triangle, row, column)) return;
      emit(row, column);
      emit(column, row);
    });
  });

  // Squeeze out the repeats.
  std::vector<Index> last_seen_from(graph.size(), kNone);
  Offset kept = 0;
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    const auto neighbours = graph[vertex];
    graph.starts[vertex] = kept;
    for (const Index neighbour : neighbours)
      if (std::exchange(last_seen_from[neighbour], vertex) != vertex)
        graph.items[kept++] = neighbour;
  }
  graph.starts.back() = kept;
  graph.items.resize(kept);
  return graph;
}

}  // namespace symplan::symbolic
