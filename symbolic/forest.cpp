#include "symbolic/forest.hpp"

#include <algorithm>

namespace symplan::symbolic {

Lists<Index> children_of(std::span<const Index> parents) {
  const Index nodes = count_of(parents);
  return collect_lists<Index>(nodes + 1, [&](auto emit) {
    for (Index node = 0; node < nodes; ++node)
      emit(parents[node] == kNone ? nodes : parents[node], node);
  });
}

// From the top down, each subtree takes the last free places of its parent's range.
Array<Index> postorder_places(std::span<const Index> parents) {
  const Index nodes = count_of(parents);
  Array<Index> places(nodes);
  // First each subtree's size, and then the end of the free places in it. The roots come first.
  Array<Index> storage(nodes + 1, 1);
  Index* const ends = storage.data() - kNone;
  for (Index node = 0; node < nodes; ++node) ends[parents[node]] += ends[node];
  ends[kNone] = nodes;
  for (Index node = nodes - 1; node >= 0; --node) {
    const Index end = ends[parents[node]];
    ends[parents[node]] = end - ends[node];
    places[node] = ends[node] = end - 1;
  }
  return places;
}

Array<Index> postorder(std::span<const Index> parents) {
  return inverse_of(postorder_places(parents));
}

// A postorder, read backwards, is a preorder that takes siblings last to first.
Array<Index> postorder(const Lists<Index>& children) {
  const Index nodes = children.size() - 1;
  Array<Index> order(nodes);
  Array<Index> waiting(children[nodes].begin(), children[nodes].end());
  for (Index k = nodes - 1; k >= 0; --k) {
    order[k] = waiting.back();
    waiting.pop_back();
    for (const Index child : children[order[k]]) waiting.push_back(child);
  }
  return order;
}

Array<Index> levels_of(std::span<const Index> parents) {
  Array<Index> levels(parents.size());
  for (Index node = 0; node < count_of(parents); ++node)
    if (const Index parent = parents[node]; parent != kNone)
      levels[parent] = std::max(levels[parent], levels[node] + 1);
  return levels;
}

Array<Index> renumbered_forest(std::span<const Index> parents, std::span<const Index> order) {
  const Array<Index> name = inverse_of(order);
  Array<Index> renumbered(order.size());
  for (Index k = 0; k < count_of(order); ++k)
    renumbered[k] = parents[order[k]] == kNone ? kNone : name[parents[order[k]]];
  return renumbered;
}

}  // namespace symplan::symbolic
