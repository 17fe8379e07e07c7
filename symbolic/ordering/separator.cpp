// The multilevel method: contract the graph, cut the small one, and refine the cut on the way back.
#include "symbolic/ordering/separator.hpp"

#include <algorithm>
#include <deque>
#include <random>

namespace symplan::symbolic {
namespace {

// Its sequence is fixed by the standard, which that of the distributions is not.
using Random = std::minstd_rand;

constexpr Index kCoarsest = 60;
constexpr int kStartsOnCoarsest = 4;

struct Level {
  WeightedGraph graph;
  std::vector<Index> edge_weights;
  std::vector<Index> coarse_of;  // for each vertex of the finer graph
};

// Pairs each vertex with the free neighbour that is tied to it most tightly for its weight.
std::vector<Index> match(const WeightedGraph& graph, std::span<const Index> edge_weights,
                         Index heaviest, Random& random) {
  // Shuffled only within windows, which keeps the graph's locality.
  constexpr Index kWindow = 4096;
  std::vector<Index> order = identity_permutation(graph.size());
  for (Index k = 0; k < graph.size(); ++k)
    std::swap(order[k], order[k - random() % (k % kWindow + 1)]);

  std::vector<Index> partners(graph.size(), kNone);
  for (const Index vertex : order) {
    if (partners[vertex] != kNone) continue;
    Index partner = vertex;
    float tightest = 0;
    for (Offset edge = graph.neighbours.starts[vertex]; edge < graph.neighbours.starts[vertex + 1];
         ++edge) {
      const Index other = graph.neighbours.items[edge];
      if (partners[other] != kNone || graph.weights[vertex] + graph.weights[other] > heaviest)
        continue;
      const auto tie = static_cast<float>(edge_weights.empty() ? 1 : edge_weights[edge]);
      const float tightness = tie * tie / static_cast<float>(graph.weights[other]);
      if (tightness > tightest) {
        tightest = tightness;
        partner = other;
      }
    }
    partners[vertex] = partner;
    partners[partner] = vertex;
  }
  return partners;
}

Level contract(const WeightedGraph& graph, std::span<const Index> edge_weights,
               std::span<const Index> partners) {
  Level level;
  level.coarse_of.resize(graph.size());
  Index size = 0;
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    if (partners[vertex] >= vertex)
      level.coarse_of[vertex] = level.coarse_of[partners[vertex]] = size++;

  Graph& coarse = level.graph.neighbours;
  coarse.items.reserve(graph.neighbours.items.size());
  level.edge_weights.reserve(graph.neighbours.items.size());
  std::vector<Offset> edge_to(size, kNone);
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    if (partners[vertex] < vertex) continue;
    Index& weight = level.graph.weights.emplace_back();
    const auto absorb = [&](Index fine) {
      weight += graph.weights[fine];
      for (Offset edge = graph.neighbours.starts[fine]; edge < graph.neighbours.starts[fine + 1];
           ++edge) {
        const Index other = level.coarse_of[graph.neighbours.items[edge]];
        if (other == coarse.size()) continue;
        if (edge_to[other] < coarse.starts.back()) {
          edge_to[other] = std::ssize(coarse.items);
          coarse.items.push_back(other);
          level.edge_weights.push_back(0);
        }
        level.edge_weights[edge_to[other]] += edge_weights.empty() ? 1 : edge_weights[edge];
      }
    };
    absorb(vertex);
    if (partners[vertex] != vertex) absorb(partners[vertex]);
    coarse.close_list();
  }
  return level;
}

// Grows side 0 breadth first, with the frontier as the separator, and keeps the best moment.
// `start` becomes the last vertex reached, which is far from it.
Cut grow_from(const WeightedGraph& graph, Index& start) {
  std::vector<Index> order;
  std::vector<char> reached(graph.size());
  CutWeights weights{{0, graph.total_weight(), 0}};
  const auto reach = [&](Index vertex) {
    if (std::exchange(reached[vertex], 1) != 0) return;
    order.push_back(vertex);
    weights[1] -= graph.weights[vertex];
    weights[kSeparator] += graph.weights[vertex];
  };

  reach(start);
  Range frontier;
  double least_badness = weights.badness();
  for (Index next = 0, unreached = 0; weights[1] > 0; ++next) {
    while (next == count_of(order)) reach(unreached++);  // another component
    weights[kSeparator] -= graph.weights[order[next]];
    weights[0] += graph.weights[order[next]];
    for (const Index neighbour : graph.neighbours[order[next]]) reach(neighbour);
    if (const double badness = weights.badness(); badness < least_badness) {
      least_badness = badness;
      frontier = {next + 1, count_of(order)};
    }
  }

  std::vector<Side> sides(graph.size(), 1);
  for (Index k = 0; k < frontier.end; ++k) sides[order[k]] = k < frontier.begin ? 0 : kSeparator;
  start = order.back();
  return {graph, std::move(sides)};
}

void keep_better(Cut& best, Cut rival) {
  if (best.sides.empty() || is_better(rival, best)) best = std::move(rival);
}

Cut multilevel_cut(const WeightedGraph& graph, Random& random) {
  const Index heaviest = std::max<Index>(1, 3 * (graph.total_weight() / kCoarsest) / 2);
  std::deque<Level> levels;
  const auto coarsest = [&]() -> const WeightedGraph& {
    return levels.empty() ? graph : levels.back().graph;
  };
  for (bool shrinks = true; shrinks && coarsest().size() > kCoarsest;) {
    const WeightedGraph& fine = coarsest();
    const auto edge_weights =
        levels.empty() ? std::span<const Index>() : levels.back().edge_weights;
    levels.push_back(contract(fine, edge_weights, match(fine, edge_weights, heaviest, random)));
    shrinks = coarsest().size() < 0.9 * fine.size();
  }

  Cut cut;
  for (int attempt = 0; attempt < kStartsOnCoarsest; ++attempt) {
    auto start = static_cast<Index>(random() % coarsest().size());
    Cut rival = grow_from(coarsest(), start);
    refine_by_moves(coarsest(), rival);
    keep_better(cut, std::move(rival));
  }
  while (!levels.empty()) {
    cut.sides = gathered(cut.sides, levels.back().coarse_of);
    levels.pop_back();
    refine_by_moves(coarsest(), cut);
  }
  return cut;
}

// Contraction blurs the thin, slanting separators of regular meshes. They are fronts of a search
// from a far corner.
Cut breadth_first_cut(const WeightedGraph& graph, Random& random) {
  auto start = static_cast<Index>(random() % graph.size());
  Cut cut = grow_from(graph, start);
  keep_better(cut, grow_from(graph, start));
  refine_by_moves(graph, cut);
  return cut;
}

}  // namespace

Cut find_separator(const WeightedGraph& graph, std::uint32_t seed) {
  Random random((seed + 1) * 0x9E3779B1U);
  Cut best = multilevel_cut(graph, random);
  keep_better(best, breadth_first_cut(graph, random));
  return best;
}

}  // namespace symplan::symbolic
