#include "symbolic/ordering/coarsening.hpp"

#include <algorithm>
#include <bit>

namespace symplan::symbolic {
namespace {

constexpr Index kCoarsest = 60;
// A round that leaves more than this share of the vertices is the last.
constexpr double kStalled = 0.9;

Array<Index> visiting_order(Index size, Random* random) {
  // Shuffled only within windows, which keeps the graph's locality.
  constexpr Index kWindow = 4096;
  Array<Index> order = identity_permutation(size);
  if (random != nullptr)
    for (Index k = 0; k < size; ++k)
      std::swap(order[k], order[k - (*random)() % (k % kWindow + 1)]);
  return order;
}

// Pairs each vertex with the free neighbour that is tied to it most tightly for its weight.
Array<Index> match(const WeightedGraph& graph, std::span<const Index> edge_weights, Index heaviest,
                   Random* random) {
  Array<float> appeal(graph.size());  // 0 for a vertex that is taken or too heavy
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    appeal[vertex] = static_cast<float>(2 * graph.weights[vertex] <= heaviest) /
                     static_cast<float>(graph.weights[vertex]);

  Array<Index> partners(graph.size(), kNone);
  const Graph& neighbours = graph.neighbours;
  for (const Index vertex : visiting_order(graph.size(), random)) {
    if (partners[vertex] != kNone) continue;
    // Floats that are not negative compare as their bits do. A tie goes to the earlier edge.
    const Offset first = neighbours.starts[vertex];
    const Index edges = graph.weights[vertex] < heaviest ? neighbours.length(vertex) : 0;
    Offset best = 0;
    for (Index edge = 0; edge < edges; ++edge) {
      const auto tie = static_cast<float>(edge_weights.empty() ? 1 : edge_weights[first + edge]);
      const Offset tightness =
          std::bit_cast<Index>(tie * tie * appeal[neighbours.items[first + edge]]);
      best = std::max(best, tightness << 32 | (edges - edge));
    }
    const Index partner =
        best >> 32 == 0 ? vertex : neighbours.items[first + edges - static_cast<Index>(best)];
    partners[vertex] = partner;
    partners[partner] = vertex;
    appeal[vertex] = appeal[partner] = 0;
  }
  return partners;
}

// Replaces `edge_weights` by those of the new level.
Level paired(const WeightedGraph& graph, Array<Index>& edge_weights,
             std::span<const Index> partners) {
  Level level;
  level.coarse_of.resize(graph.size());
  level.graph.weights.reserve(graph.size());
  Lists<Index> pairs;
  pairs.starts.reserve(graph.size() + 1);
  pairs.items.reserve(graph.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    const Index partner = partners[vertex];
    if (partner < vertex) continue;
    level.coarse_of[vertex] = level.coarse_of[partner] = pairs.size();
    level.graph.weights.push_back(graph.weights[vertex]);
    pairs.items.push_back(vertex);
    if (partner != vertex) {
      level.graph.weights.back() += graph.weights[partner];
      pairs.items.push_back(partner);
    }
    pairs.close_list();
  }
  Contraction contraction = contracted(graph.neighbours, edge_weights, pairs, level.coarse_of);
  level.graph.neighbours = std::move(contraction.neighbours);
  edge_weights = std::move(contraction.edge_weights);
  return level;
}

}  // namespace

Array<Level> coarsened(const WeightedGraph& graph, Random* random) {
  const Index heaviest = std::max<Index>(2, 3 * (graph.total_weight() / kCoarsest) / 2);
  Array<Level> levels;
  Array<Index> edge_weights;
  for (Index before = kMaxIndex;;) {
    const WeightedGraph& fine = levels.empty() ? graph : levels.back().graph;
    if (fine.size() <= kCoarsest || fine.size() > kStalled * before) return levels;
    before = fine.size();
    levels.push_back(paired(fine, edge_weights, match(fine, edge_weights, heaviest, random)));
  }
}

// A coarse vertex stays if any of its members does. It keeps all its edges, so that a cut of the
// coarse graph is still a cut of the fine one.
Array<Level> restricted(std::span<const Level> levels, const WeightedGraph& subgraph,
                        std::span<const Index> vertices) {
  Array<Level> result;
  Array<Index> fine(vertices.begin(), vertices.end());
  for (const Level& whole : levels) {
    if (count_of(fine) <= kCoarsest) break;
    const Array<Index>& fine_weights =
        result.empty() ? subgraph.weights : result.back().graph.weights;
    Level level;
    level.coarse_of = gathered(whole.coarse_of, fine);
    Array<Index> weights(whole.graph.size());
    for (Index at = 0; at < count_of(fine); ++at) weights[level.coarse_of[at]] += fine_weights[at];

    Array<Index> place_of(whole.graph.size());
    fine.push_back(kNone);
    Index kept = 0;
    for (Index coarse = 0; coarse < whole.graph.size(); ++coarse) {
      const auto stays = static_cast<Index>(weights[coarse] != 0);
      place_of[coarse] = kept | (stays - 1);
      fine[kept] = coarse;
      kept += stays;
    }
    fine.resize(kept);
    for (Index& coarse : level.coarse_of) coarse = place_of[coarse];
    level.graph = {restricted(whole.graph.neighbours, fine, place_of), gathered(weights, fine)};
    result.push_back(std::move(level));
  }
  return result;
}

}  // namespace symplan::symbolic
