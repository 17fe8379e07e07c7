#include "symbolic/graph.hpp"

#include <algorithm>
#include <optional>

#include "symbolic/pattern_lines.hpp"

namespace symplan::symbolic {
namespace {

// The usual input has no repeats to look for. Nothing comes back from any other, nor if two
// triangles differ.
std::optional<Graph> graph_of_sorted(const Pattern& pattern, Triangle triangle) {
  const PatternLines lines(pattern);
  const bool reads_before =
      triangle != Triangle::both && values_precede_diagonal(pattern, triangle);
  const auto half = [&](Index line) {
    return reads_before ? lines.before(line) : lines.after(line);
  };

  const Index size = pattern.rows();
  Graph graph;
  graph.starts.assign(Offset{size} + 2, 0);
  Offset* const next = graph.starts.data() + 1;
  for (Index line = 0; line < size; ++line) {
    const std::span<const Index> others = half(line);
    next[line + 1] += std::ssize(others);
    Index previous = reads_before ? kNone : line;
    for (const Index other : others) {
      if (other <= std::exchange(previous, other)) return std::nullopt;
      ++next[other + 1];
    }
  }
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.items.resize(graph.starts.back());

  Index* const items = graph.items.data();
  for (Index line = 0; line < size; ++line) {
    Offset own = next[line];
    if (triangle == Triangle::both &&
        !std::ranges::equal(lines.before(line), std::span(items + next[line - 1], items + own)))
      return std::nullopt;
    for (const Index other : half(line)) {
      items[own++] = other;
      items[next[other]++] = line;
    }
    next[line] = own;
  }
  graph.starts.pop_back();
  return graph;
}

Graph graph_of_any(const Pattern& pattern, Triangle triangle) {
  Graph graph = collect_lists<Index>(pattern.rows(), [&](auto emit) {
    pattern.for_each_entry([&](Index row, Index column, Index) {
      if (row == column || !is_read(triangle, row, column)) return;
      emit(row, column);
      emit(column, row);
    });
  });

  // Squeeze out the repeats.
  Array<Index> last_seen_from(graph.size(), kNone);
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

}  // namespace

Graph graph_of(const Pattern& pattern, Triangle triangle) {
  std::optional<Graph> graph = graph_of_sorted(pattern, triangle);
  return graph ? std::move(*graph) : graph_of_any(pattern, triangle);
}

}  // namespace symplan::symbolic
