#include "symbolic/structure.hpp"

#include <algorithm>
#include <tuple>

#include "symbolic/clusters.hpp"
#include "symbolic/forest.hpp"
#include "symbolic/node_rows.hpp"

namespace symplan::symbolic {
namespace {

// An update matrix is deferred if it is this many times the size of all the panels it comes from.
constexpr Offset kDeferredRatio = 2;

// The tape columns by their rows, which are counted into order, and then the fronts.
Array<Index> nodes_by_shape(const Array<Supernode>& shapes) {
  constexpr Index kFront = kLongestTapeColumn + 1;
  Lists<Index> sorted = collect_lists<Index>(kFront + 1, [&](auto emit) {
    for (Index node = 0; node < count_of(shapes); ++node)
      emit(select(shapes[node].on_tape, shapes[node].rows, kFront), node);
  });
  std::sort(sorted.items.begin() + sorted.starts[kFront], sorted.items.end(),
            [&](Index a, Index b) {
              return std::tie(shapes[a].pivots, shapes[a].rows, a) <
                     std::tie(shapes[b].pivots, shapes[b].rows, b);
            });
  return std::move(sorted.items);
}

// Nodes of one level are independent, so the processor overlaps them; nodes of one shape take
// the same branches. Levels count within a part: a cluster's tape, or its fronts.
Lists<Index> nodes_by_cluster(const Supernodes& supernodes, const Clustering& clustering) {
  const auto part_of = [&](Index node) {
    return 2 * Offset{clustering.cluster_of_node[node]} + (supernodes.nodes[node].on_tape ? 0 : 1);
  };
  const Index clusters = count_of(clustering.parents);
  Array<Index> levels(supernodes.size()), levels_before(2 * Offset{clusters} + 1);
  for (Index node = 0; node < supernodes.size(); ++node) {
    const Index parent = supernodes.parents[node];
    const Offset part = part_of(node);
    Index& above =
        parent != kNone && part_of(parent) == part ? levels[parent] : levels_before[part + 1];
    above = std::max(above, levels[node] + 1);
  }
  std::partial_sum(levels_before.begin(), levels_before.end(), levels_before.begin());
  for (Index node = 0; node < supernodes.size(); ++node)
    levels[node] += levels_before[part_of(node)];

  const Array<Index> by_shape = nodes_by_shape(supernodes.nodes);
  Lists<Index> nodes = collect_lists<Index>(levels_before.back(), [&](auto emit) {
    for (const Index node : by_shape) emit(levels[node], node);
  });
  // The levels of each cluster join into one list.
  Array<Offset> starts(clusters + 1);
  for (Index cluster = 0; cluster <= clusters; ++cluster)
    starts[cluster] = nodes.starts[levels_before[2 * Offset{cluster}]];
  return {std::move(starts), std::move(nodes.items)};
}

Supernodes renumbered(const Supernodes& supernodes, std::span<const Index> order) {
  const Array<Index> name = inverse_of(order);
  Supernodes result{gathered(supernodes.nodes, order), Array<Index>(order.size()),
                    gathered(name, supernodes.node_of_column)};
  for (Index node = 0; node < result.size(); ++node) {
    const Index parent = supernodes.parents[node];
    result.parents[name[node]] = parent == kNone ? kNone : name[parent];
  }
  return result;
}

// Each node's columns, ascending.
Lists<Index> pivots_of(const Supernodes& supernodes) {
  Lists<Index> pivots{Array<Offset>(supernodes.size() + 1),
                      Array<Index>(supernodes.node_of_column.size())};
  Offset* const next = pivots.starts.data() + 1;
  std::transform_exclusive_scan(supernodes.nodes.begin(), supernodes.nodes.end(), next, Offset{0},
                                std::plus(), [](Supernode node) { return node.pivots; });
  for (Index column = 0; column < count_of(pivots.items); ++column)
    pivots.items[next[supernodes.node_of_column[column]]++] = column;
  return pivots;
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
  const Supernodes found = given != nullptr ? *given : find_supernodes(tree, granularity);
  const Clustering clustering = find_clusters(found, granularity);
  const Lists<Index> members = nodes_by_cluster(found, clustering);

  Structure structure;
  structure.supernodes = renumbered(found, members.items);
  structure.pivots = pivots_of(structure.supernodes);
  structure.rows = rows_of(structure.supernodes, graph, tree);
  structure.cluster_children = children_of(clustering.parents);
  for (Index cluster = 0; cluster < members.size(); ++cluster) {
    const auto first = static_cast<Index>(members.starts[cluster]);
    add_cluster({first, first + members.length(cluster)}, clustering.parents[cluster],
                granularity.tile, structure);
  }
  structure.is_deferred = deferred_fronts(structure);
  return structure;
}

}  // namespace symplan::symbolic
