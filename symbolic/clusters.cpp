#include "symbolic/clusters.hpp"

#include <algorithm>

#include "symbolic/forest.hpp"

namespace symplan::symbolic {
namespace {

// Enough clusters to keep a few threads evenly busy, where the tree has the work for it.
constexpr Offset kWantedClusters = 32;
// Subtrees this many times lighter than a cluster are not worth a task of their own.
constexpr Index kNegligible = 8;
constexpr double kCyclesPerWeight = 16;

Offset weight_of_front(Supernode node) {
  const Offset height = round_up(node.pivots, kMostLanes) + round_up(node.rows, kMostLanes);
  return std::max((2 + height) * node.pivots,
                  static_cast<Offset>(node.factor_cost() / kCyclesPerWeight));
}

// At least the cells, and the unknowns, that a node adds to its cluster in any layout.
inline Offset weight_of(const Supernode& node) {
  return node.on_tape ? 2 + node.rows + (node.rows * (node.rows + 1) >> 1) : weight_of_front(node);
}

class Cutter {
 public:
  Cutter(const Supernodes& supernodes, Offset total, const Granularity& granularity)
      : supernodes_(supernodes), loads_(supernodes.size() + 1) {
    limit_ = static_cast<Index>(std::clamp(total / kWantedClusters, granularity.lightest_cluster,
                                           granularity.heaviest_cluster));
    for (Index node = 0; node < supernodes.size(); ++node) {
      const Supernode shape = supernodes.nodes[node];
      weigh(node, shape.is_tiled(granularity.tile) ? too_heavy() : capped(weight_of(shape)));
    }
  }

  /// Clusters are numbered from the top down.
  Clustering cut() {
    Clustering result{Array<Index>(supernodes_.size()), {}};
    Array<Index> rooms;  // of each cluster, for more light subtrees
    for (Index node = supernodes_.size() - 1; node >= 0; --node) {
      const Index parent = supernodes_.parents[node];
      const Load& load = load_of(node);
      Load& above = load_of(parent);
      const Index cluster_above = parent == kNone ? kNone : result.cluster_of_node[parent];
      Index& cluster = result.cluster_of_node[node] = cluster_above;
      if (load.is_light ? above.keeps_light : above.keeps_heavy) continue;

      // Light siblings share a cluster while it has room.
      cluster = load.is_light ? above.pack : kNone;
      if (cluster == kNone || load.weight > rooms[cluster]) {
        cluster = count_of(rooms);
        rooms.push_back(limit_);
        result.parents.push_back(cluster_above);
      }
      rooms[cluster] -= load.weight;
      if (load.is_light) above.pack = cluster;
    }
    return result;
  }

 private:
  struct Load {
    Index weight = 0;            // of the node and all that stays with it
    Index light = 0, heavy = 0;  // those of its children of each kind
    Index pack = kNone;          // the cluster that its light children are going into
    bool is_light = false;       // whether its whole subtree fits a cluster
    bool keeps_light = false, keeps_heavy = false;
  };

  // The roots are the children of a node that keeps none.
  Load& load_of(Index node) { return loads_[node - kNone]; }
  Index too_heavy() const { return limit_ + 1; }
  Index capped(Offset weight) const {
    return static_cast<Index>(std::min<Offset>(weight, too_heavy()));
  }

  // Decides which of a node's children stay with it.
  void weigh(Index node, Index own_weight) {
    Load& load = load_of(node);
    const Index room = limit_ - own_weight - load.light;
    load.is_light = load.heavy == 0 && room >= 0;
    load.keeps_light = load.is_light || (room >= 0 && load.light <= limit_ / kNegligible);
    load.keeps_heavy = load.keeps_light && load.heavy <= room;
    load.weight =
        own_weight + (load.keeps_light ? load.light : 0) + (load.keeps_heavy ? load.heavy : 0);

    Load& above = load_of(supernodes_.parents[node]);
    if (load.is_light)
      above.light = capped(above.light + load.weight);
    else  // Only a chain stays whole, for it has no parallelism to lose.
      above.heavy = above.heavy == 0 ? load.weight : too_heavy();
  }

  const Supernodes& supernodes_;
  Array<Load> loads_;
  Index limit_ = 0;
};

}  // namespace

Clustering find_clusters(const Supernodes& supernodes, const Granularity& granularity) {
  Offset total = 0, updates = 0;
  bool has_tiles = false;
  for (const Supernode& node : supernodes.nodes) {
    total += weight_of(node);
    if (node.on_tape) continue;
    updates += triangle_size(node.rows);
    has_tiles |= node.is_tiled(granularity.tile);
  }
  // What fits the cache all at once is too little work to repay a second thread.
  if (total > 0 && total + updates <= granularity.heaviest_cluster && !has_tiles)
    return {Array<Index>(supernodes.size()), {kNone}};
  const Clustering from_top = Cutter(supernodes, total, granularity).cut();

  // In a forest, parents have the higher numbers.
  const Index last = count_of(from_top.parents) - 1;
  Array<Index> parents(last + 1);
  std::ranges::transform(from_top.parents, parents.rbegin(),
                         [&](Index parent) { return parent == kNone ? kNone : last - parent; });
  Array<double> costs(last + 1);
  for (Index node = 0; node < supernodes.size(); ++node)
    costs[last - from_top.cluster_of_node[node]] += supernodes.nodes[node].factor_cost();

  costs = subtree_sums(parents, std::move(costs));
  Lists<Index> children = children_of(parents);
  for (Index cluster = 0; cluster < children.size(); ++cluster) {
    const auto first = children.items.begin() + children.starts[cluster];
    std::stable_sort(first, first + children.length(cluster),
                     [&](Index a, Index b) { return costs[a] > costs[b]; });
  }
  const Array<Index> order = postorder(children);
  Array<Index> names = inverse_of(order);
  std::ranges::reverse(names);
  return {gathered(names, from_top.cluster_of_node), renumbered_forest(parents, order)};
}

}  // namespace symplan::symbolic
