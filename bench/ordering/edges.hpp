// Patterns from lists of edges.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::bench {

using Edges = std::vector<std::pair<int, int>>;

/// The lower triangle, with its diagonal, in sorted columns.
inline Pattern lower_pattern(int size, Edges edges) {
  for (auto& [column, row] : edges)
    if (row < column) std::swap(row, column);
  for (int vertex = 0; vertex < size; ++vertex) edges.emplace_back(vertex, vertex);
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const auto columns = symbolic::collect_lists<int>(size, [&](auto emit) {
    for (const auto& [column, row] : edges) emit(column, row);
  });
  return Pattern::csc(size, size, columns.starts, columns.items);
}

}  // namespace symplan::bench
