#include "symbolic/updates/exact_pattern.hpp"

#include <algorithm>

#include "symbolic/forest.hpp"

namespace symplan::symbolic {
namespace {

Array<Range> preorder_subtrees(std::span<const Index> parents) {
  const Index size = count_of(parents);
  const Array<Index> counts = subtree_sums(parents, Array<Index>(size, 1));

  // A subtree's end moves up as its children take their places.
  Array<Range> subtrees(size);
  Index roots_end = 0;
  for (Index column = size - 1; column >= 0; --column) {
    Index& next = parents[column] == kNone ? roots_end : subtrees[parents[column]].end;
    subtrees[column] = {next, next + 1};
    next += counts[column];
  }
  return subtrees;
}

}  // namespace

ExactPattern::ExactPattern(const Analysis& analysis)
    : columns_(inverse_of(analysis.tree.permutation)),
      subtrees_(preorder_subtrees(analysis.tree.parents)) {
  const Index size = analysis.tree.size();
  Array<Index> column_at(size);
  for (Index column = 0; column < size; ++column) column_at[subtrees_[column].begin] = column;
  const Graph graph = graph_of(analysis.pattern, analysis.triangle);
  entries_ = collect_lists<Index>(size, [&](auto emit) {
    for (Index place = 0; place < size; ++place)
      for (const Index neighbour : graph[analysis.tree.permutation[column_at[place]]])
        if (columns_[neighbour] > column_at[place]) emit(columns_[neighbour], place);
  });
}

bool ExactPattern::has(Index row, Index column) const {
  const std::span<const Index> places = entries_[row];
  const auto first = std::ranges::lower_bound(places, subtrees_[column].begin);
  return first != places.end() && *first < subtrees_[column].end;
}

}  // namespace symplan::symbolic
