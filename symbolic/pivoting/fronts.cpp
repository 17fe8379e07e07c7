#include "symbolic/pivoting/fronts.hpp"

#include <algorithm>

#include "symbolic/forest.hpp"
#include "symbolic/node_rows.hpp"

namespace symplan::symbolic {
namespace {

// The unknowns of each front, in order, and the fronts' tree. Every edge of the graph lies within
// a front or on a path to a root.
struct Fronts {
  Lists<Index> unknowns;
  Array<Index> parents;
};

// Leaves out the empty fronts.
Supernodes supernodes_of(const Fronts& fronts, const Graph& graph) {
  const Lists<Index>& unknowns = fronts.unknowns;
  Supernodes result;
  Array<Index> node_of_front(unknowns.size());
  for (Index front = 0; front < unknowns.size(); ++front) {
    if (unknowns.length(front) == 0) continue;
    node_of_front[front] = result.size();
    result.node_of_column.insert(result.node_of_column.end(), unknowns.length(front),
                                 result.size());
    result.nodes.push_back({.pivots = unknowns.length(front), .rows = 0, .on_tape = false});
  }
  result.parents.resize(result.size());
  for (Index front = unknowns.size() - 1; front >= 0; --front) {
    const Index parent = fronts.parents[front];
    const Index above = parent == kNone ? kNone : node_of_front[parent];
    (unknowns.length(front) == 0 ? node_of_front[front] : result.parents[node_of_front[front]]) =
        above;
  }

  // The rows are counted as rows_of() lists them.
  Array<Index> node_of_vertex(graph.size(), kNone), last_row(result.size(), kNone);
  for (Index row = 0; row < graph.size(); ++row) {
    const Index vertex = unknowns.items[row];
    last_row[node_of_vertex[vertex] = result.node_of_column[row]] = row;
    for (const Index neighbour : graph[vertex])
      for (Index node = node_of_vertex[neighbour];
           node != kNone && std::exchange(last_row[node], row) != row; node = result.parents[node])
        ++result.nodes[node].rows;
  }
  return result;
}

Granularity without_tape(Granularity granularity) {
  granularity.longest_tape_column = -1;
  return granularity;
}

std::shared_ptr<const Analysis> plan_of(const Fronts& fronts, const Analysis& earlier,
                                        const Graph& graph, int threads) {
  const Supernodes supernodes = supernodes_of(fronts, graph);
  return std::make_shared<const Analysis>(
      earlier.pattern, earlier.triangle, graph,
      ChosenOrdering{earlier.ordering, eliminate(graph, fronts.unknowns.items)},
      without_tape(earlier.granularity), threads, &supernodes);
}

// Strips have even widths, so a pair that starts at an even place is never cut. An unknown with no
// partner waits for the next such.
void align_pairs(std::span<const Index> partners, Lists<Index>& fronts) {
  Array<Index> aligned;
  aligned.reserve(partners.size());
  std::vector<bool> is_placed(partners.size());
  const auto place = [&](Index unknown) {
    aligned.push_back(unknown);
    is_placed[unknown] = true;
  };
  for (Index front = 0; front < fronts.size(); ++front) {
    Index waiting = kNone;
    for (const Index unknown : fronts[front]) {
      if (is_placed[unknown]) continue;
      const Index other =
          partners[unknown] != kNone ? partners[unknown] : std::exchange(waiting, kNone);
      if (other == kNone) {
        waiting = unknown;
      } else {
        place(other);
        place(unknown);
      }
    }
    if (waiting != kNone) place(waiting);
  }
  fronts.items = std::move(aligned);
}

Array<Index> partners_after(Array<Index> partners, std::span<const Delay> delays, Index size) {
  partners.resize(size, kNone);
  for (const Delay delay : delays)
    if (const Index old = std::exchange(partners[delay.unknown], kNone); old != kNone)
      partners[old] = kNone;
  for (const auto [unknown, partner] : delays) {
    if (partners[unknown] != kNone || partners[partner] != kNone) continue;
    partners[unknown] = partner;
    partners[partner] = unknown;
  }
  return partners;
}

// Each front is padded to whole vectors, so the leaves of a star would take many times their room.
// Returns the sibling whose front each node had better share, which may be itself.
Array<Index> hosts_of(const Supernodes& supernodes, const Lists<Index>& rows) {
  const Lists<Index> children = children_of(supernodes.parents);
  Array<Index> hosts(supernodes.size()), host_with_row(supernodes.node_of_column.size(), kNone);
  for (Index parent = 0; parent < children.size(); ++parent) {
    Index host = kNone;
    Supernode shared{};
    const auto is_new = [&](Index row) { return host_with_row[row] != host; };
    for (Index k = children.length(parent) - 1; k >= 0; --k) {
      const Index child = hosts[children[parent][k]] = children[parent][k];
      const Supernode own = supernodes.nodes[child];
      if (own.pivots >= kMostLanes || own.rows == 0) continue;
      const auto new_rows = static_cast<Index>(std::ranges::count_if(rows[child], is_new));
      const Supernode joined{shared.pivots + own.pivots, shared.rows + new_rows, false};
      const bool pays = host != kNone && joined.pivots <= kMostLanes &&
                        joined.cost() < shared.cost() + own.cost();
      shared = pays ? joined : own;
      host = hosts[child] = pays ? host : child;
      for (const Index row : rows[child]) host_with_row[row] = host;
    }
  }
  return hosts;
}

Fronts fronts_of(const EliminationTree& tree, const Graph& graph, const Granularity& granularity) {
  Supernodes found = find_supernodes(tree, without_tape(granularity));
  const Array<Index> hosts = hosts_of(found, rows_of(found, graph, tree));
  for (Index node = 0; node < found.size(); ++node)
    if (hosts[node] != node) found.parents[node] = hosts[node];
  Fronts fronts{members_of(gathered(hosts, found.node_of_column), found.size()),
                std::move(found.parents)};
  fronts.unknowns.items = gathered(tree.permutation, fronts.unknowns.items);
  return fronts;
}

// Partners are neighbours, and share all their other neighbours.
Graph with_twins(const Graph& graph, std::span<const Index> partners) {
  Graph result;
  Array<Index> seen_by(graph.size(), kNone);
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    const auto join = [&](Index other) {
      if (other != kNone && std::exchange(seen_by[other], vertex) != vertex && other != vertex)
        result.items.push_back(other);
    };
    join(partners[vertex]);
    for (const Index twin : {vertex, partners[vertex]}) {
      if (twin == kNone) continue;
      for (const Index neighbour : graph[twin]) {
        join(neighbour);
        join(partners[neighbour]);
      }
    }
    result.close_list();
  }
  return result;
}

}  // namespace

std::shared_ptr<const Analysis> plan_in_fronts(const Analysis& plan, int threads) {
  const Graph graph = graph_of(plan.pattern, plan.triangle);
  return plan_of(fronts_of(plan.tree, graph, plan.granularity), plan, graph, threads);
}

PairedPlan ordered_in_pairs(const Analysis& plan, std::span<const Index> needs, int threads) {
  Array<Index> partners(needs.begin(), needs.end());
  for (Index unknown = 0; unknown < count_of(needs); ++unknown)
    if (needs[unknown] != kNone) partners[needs[unknown]] = unknown;
  const Graph plain = graph_of(plan.pattern, plan.triangle), graph = with_twins(plain, partners);
  const ChosenOrdering chosen = choose_ordering(
      graph, {.expected_factorizations = plan.expected_factorizations, .threads = threads});

  // Twins that follow one another share a front, and moving one up to the other adds no fill.
  Array<Index> order;
  std::vector<bool> is_placed(partners.size());
  for (const Index unknown : chosen.tree.permutation) {
    if (is_placed[unknown]) continue;
    order.push_back(unknown);
    if (partners[unknown] == kNone) continue;
    order.push_back(partners[unknown]);
    is_placed[partners[unknown]] = true;
  }
  Fronts fronts =
      fronts_of(postordered(eliminate(graph, std::move(order))), graph, plan.granularity);
  align_pairs(partners, fronts.unknowns);
  return {plan_of(fronts, plan, plain, threads), std::move(partners)};
}

PairedPlan delayed(const PairedPlan& plan, std::span<const Delay> delays, int threads) {
  const Analysis& earlier = *plan.analysis;
  const Supernodes& supernodes = earlier.structure.supernodes;
  const Array<Index>& unknowns = earlier.tree.permutation;
  const Index size = count_of(unknowns);

  // Each column goes to the place of its leader, which is itself unless it is delayed.
  const Array<Index> column_of = inverse_of(unknowns);
  Array<Index> leaders = identity_permutation(size);
  for (const auto [unknown, partner] : delays) leaders[column_of[unknown]] = column_of[partner];
  for (Index column = size - 1; column >= 0; --column) leaders[column] = leaders[leaders[column]];
  const Lists<Index> followers = members_of(leaders, size);

  // The fronts keep the order of their columns.
  Fronts fronts;
  Array<Index> nodes;
  for (Index column = 0; column < size;) {
    nodes.push_back(supernodes.node_of_column[column]);
    column += supernodes.nodes[nodes.back()].pivots;
    fronts.unknowns.starts.push_back(followers.starts[column]);
  }
  fronts.unknowns.items = gathered(unknowns, followers.items);
  fronts.parents = renumbered_forest(supernodes.parents, nodes);

  Array<Index> partners = partners_after(plan.partners, delays, size);
  align_pairs(partners, fronts.unknowns);
  return {plan_of(fronts, earlier, graph_of(earlier.pattern, earlier.triangle), threads),
          std::move(partners)};
}

}  // namespace symplan::symbolic
