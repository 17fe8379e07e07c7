// Forests, given as each node's parent or kNone. A parent's number is above its children's.
#pragma once

#include <span>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Each node's children, ascending. One more list at the end holds the roots.
Lists<Index> children_of(std::span<const Index> parents);

/// The nodes in an order that makes every subtree contiguous and ends it with its root.
/// Siblings keep their order.
Array<Index> postorder(std::span<const Index> parents);

/// The inverse of that order.
Array<Index> postorder_places(std::span<const Index> parents);

/// A postorder with siblings in the order of `children`, which has the form of children_of().
Array<Index> postorder(const Lists<Index>& children);

/// Each node's height: 0 for a leaf, else one more than its highest child's.
Array<Index> levels_of(std::span<const Index> parents);

/// The same forest, with node order[k] renamed k.
Array<Index> renumbered_forest(std::span<const Index> parents, std::span<const Index> order);

/// Each node's weight plus those of all its descendants.
template <class Weight>
Array<Weight> subtree_sums(std::span<const Index> parents, Array<Weight> weights) {
  for (Index node = 0; node < count_of(parents); ++node)
    if (parents[node] != kNone) weights[parents[node]] += weights[node];
  return weights;
}

}  // namespace symplan::symbolic
