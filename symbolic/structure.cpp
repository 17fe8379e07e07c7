#include "symbolic/structure.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "symbolic/clusters.hpp"
#include "symbolic/forest.hpp"
#include "symbolic/node_rows.hpp"

namespace symplan::symbolic {
namespace {

// An update matrix is deferred if it is this many times the size of all the panels it comes from.
constexpr Offset kDeferredRatio = 2;

// Nodes of one level are independent, so the processor overlaps them; nodes of one shape take
// the same branches. So nodes are sorted by part, which is a cluster's tape or its fronts, then by
// level within the part, and then by shape. It is a radix sort, whose counting rides on other
// passes.
class NodeOrder {
 public:
  NodeOrder(const Supernodes& supernodes, const Clustering& clustering)
      : supernodes_(supernodes),
        clustering_(clustering),
        levels_(supernodes.size()),
        levels_before_(2 * clustering.parents.size() + 1),
        names_(supernodes.size() + 1, kNone) {
    find_levels();
    sort_by_level(by_shape());
  }

  /// Its place in the order. kNone stays kNone.
  Index name_of(Index node) const { return names_[node - kNone]; }

  Range nodes_of(Index cluster) const {
    return {level_starts_[levels_before_[2 * Offset{cluster}]],
            level_starts_[levels_before_[2 * Offset{cluster} + 2]]};
  }

 private:
  static constexpr Index kFront = kLongestTapeColumn + 1;

  Index shape_of(Index node) const {
    return select(supernodes_.nodes[node].on_tape, supernodes_.nodes[node].rows, kFront);
  }

  Offset part_of(Index node) const {
    return 2 * Offset{clustering_.cluster_of_node[node]} +
           static_cast<int>(!supernodes_.nodes[node].on_tape);
  }

  // Within each part. A part is as high as the highest of its roots.
  void find_levels() {
    for (Index node = 0; node < supernodes_.size(); ++node) {
      const Index parent = supernodes_.parents[node];
      const Offset part = part_of(node);
      Index& above =
          parent != kNone && part_of(parent) == part ? levels_[parent] : levels_before_[part + 1];
      above = std::max(above, levels_[node] + 1);
      ++shape_counts_[shape_of(node)];
    }
    std::partial_sum(levels_before_.begin(), levels_before_.end(), levels_before_.begin());
  }

  // Also numbers the levels of all parts in one sequence, and counts their nodes.
  Array<Index> by_shape() {
    std::array<Index, kFront + 1> next{};
    std::exclusive_scan(shape_counts_.begin(), shape_counts_.end(), next.begin(), 0);
    level_starts_.resize(Offset{levels_before_.back()} + 2);
    Array<Index> nodes(supernodes_.size());
    for (Index node = 0; node < supernodes_.size(); ++node) {
      levels_[node] += levels_before_[part_of(node)];
      ++level_starts_[2 + Offset{levels_[node]}];
      nodes[next[shape_of(node)]++] = node;
    }
    const Array<Supernode>& shapes = supernodes_.nodes;
    std::sort(nodes.end() - shape_counts_[kFront], nodes.end(), [&](Index a, Index b) {
      return std::tie(shapes[a].pivots, shapes[a].rows, a) <
             std::tie(shapes[b].pivots, shapes[b].rows, b);
    });
    return nodes;
  }

  void sort_by_level(const Array<Index>& nodes) {
    std::partial_sum(level_starts_.begin(), level_starts_.end(), level_starts_.begin());
    for (const Index node : nodes) names_[node - kNone] = level_starts_[levels_[node] + 1]++;
  }

  const Supernodes& supernodes_;
  const Clustering& clustering_;
  Array<Index> levels_;         // by node
  Array<Index> levels_before_;  // by part
  Array<Index> level_starts_;
  std::array<Index, kFront + 1> shape_counts_{};
  Array<Index> names_;
};

// Sets the structure's supernodes and their pivots.
void add_in_order(Supernodes found, const NodeOrder& order, Structure& structure) {
  const Index nodes = found.size();
  Supernodes& sorted = structure.supernodes;
  sorted = {Array<Supernode>(nodes), Array<Index>(nodes), std::move(found.node_of_column)};
  Lists<Index>& pivots = structure.pivots;
  pivots = {Array<Offset>(nodes + 1), Array<Index>(sorted.node_of_column.size())};
  for (Index node = 0; node < nodes; ++node) {
    const Index name = order.name_of(node);
    sorted.nodes[name] = found.nodes[node];
    sorted.parents[name] = order.name_of(found.parents[node]);
  }

  Offset* const next = pivots.starts.data() + 1;
  std::transform_exclusive_scan(sorted.nodes.begin(), sorted.nodes.end(), next, Offset{0},
                                std::plus(), [](const Supernode& node) { return node.pivots; });
  for (Index column = 0; column < count_of(pivots.items); ++column) {
    const Index node = order.name_of(sorted.node_of_column[column]);
    sorted.node_of_column[column] = node;
    pivots.items[next[node]++] = column;
  }
}

void add_cluster(Range nodes, Index parent, int tile, Structure& structure) {
  const Array<Supernode>& shapes = structure.supernodes.nodes;
  Array<TapeBatch>& batches = structure.batches;
  Cluster& cluster = structure.clusters.emplace_back();
  cluster.parent = parent;
  cluster.pivots = {static_cast<Index>(structure.pivots.starts[nodes.begin]),
                    static_cast<Index>(structure.pivots.starts[nodes.end])};

  cluster.batches.begin = count_of(batches);
  Index node = nodes.begin;
  while (node < nodes.end && shapes[node].on_tape) {
    const Index first = node, rows = shapes[node].rows;
    while (node < nodes.end && shapes[node].on_tape && shapes[node].rows == rows) ++node;
    batches.push_back({static_cast<Local>(rows), static_cast<Local>(node - first)});
  }
  cluster.batches.end = count_of(batches);
  cluster.tape = {nodes.begin, node};
  cluster.fronts = {node, nodes.end};

  const Supernode first = shapes[nodes.begin];
  if (first.is_tiled(tile)) cluster.tiling = Tiling(first.pivots, first.rows, tile);
}

std::vector<bool> deferred_fronts(const Structure& structure) {
  const Supernodes& supernodes = structure.supernodes;
  std::vector<bool> deferred(supernodes.size());
  if (structure.clusters.size() == 1) return deferred;

  Array<Offset> cells(supernodes.size());  // of the panels in each subtree
  for (const Cluster& cluster : structure.clusters)
    for (Index node = cluster.fronts.begin; node < cluster.fronts.end; ++node) {
      cells[node] += Offset{supernodes.nodes[node].pivots} * supernodes.nodes[node].rows;
      if (supernodes.parents[node] != kNone) cells[supernodes.parents[node]] += cells[node];
    }
  for (auto cluster = structure.clusters.rbegin(); cluster != structure.clusters.rend(); ++cluster)
    for (Index node = cluster->fronts.end - 1; node >= cluster->fronts.begin; --node) {
      const Index parent = supernodes.parents[node];
      if (parent == kNone) continue;
      const bool is_thin =
          triangle_size(supernodes.nodes[node].rows) > kDeferredRatio * cells[node];
      deferred[node] = deferred[parent] || (is_thin && !cluster->fronts.contains(parent));
    }
  return deferred;
}

}  // namespace

Structure build_structure(const Graph& graph, const EliminationTree& tree,
                          const Granularity& granularity, const Supernodes* given) {
  Supernodes found = given != nullptr ? *given : find_supernodes(tree, granularity);
  const Clustering clustering = find_clusters(found, granularity);
  const NodeOrder order(found, clustering);

  Structure structure;
  add_in_order(std::move(found), order, structure);
  structure.rows = rows_of(structure.supernodes, graph, tree);
  structure.cluster_children = children_of(clustering.parents);
  constexpr int kFewBatches = 32;
  structure.batches.reserve(kFewBatches);
  for (Index cluster = 0; cluster < count_of(clustering.parents); ++cluster)
    add_cluster(order.nodes_of(cluster), clustering.parents[cluster], granularity.tile, structure);
  structure.is_deferred = deferred_fronts(structure);
  return structure;
}

}  // namespace symplan::symbolic
