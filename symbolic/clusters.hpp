// Coarsens the tree of supernodes into a tree of clusters, each worth being a task.
#pragma once

#include "symbolic/supernodes.hpp"

namespace symplan::symbolic {

/// A cluster is a connected part of the tree or a set of sibling subtrees, small enough to stay
/// in cache and to be addressed by a Local; or else one front that is cut into tiles.
struct Clustering {
  Array<Index> cluster_of_node;
  /// In postorder, with the costliest child first.
  Array<Index> parents;
};

Clustering find_clusters(const Supernodes& supernodes, const Granularity& granularity);

}  // namespace symplan::symbolic
