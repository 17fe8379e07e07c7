#include "symbolic/ordering/separator.hpp"

namespace symplan::symbolic {
namespace {

// Grows side 0 breadth first, with the frontier as the separator, and keeps the best moment.
// `start` becomes the last vertex reached, which is far from it.
Cut grow_from(const WeightedGraph& graph, Index& start) {
  const Index size = graph.size(), total = graph.total_weight();
  Array<Index> order(size + 1);
  Array<Index> unreached = graph.weights;  // 0 once a vertex is reached
  Index reached = 0, reached_weight = 0, grown_weight = 0;
  const auto reach = [&](Index vertex) {
    const Index weight = std::exchange(unreached[vertex], 0);
    order[reached] = vertex;
    reached += static_cast<Index>(weight != 0);
    reached_weight += weight;
  };

  reach(start);
  Range frontier;
  double least_badness = CutWeights{}.badness();
  for (Index next = 0, other = 0; next < size && reached < size; ++next) {
    while (next == reached) reach(other++);  // another component
    grown_weight += graph.weights[order[next]];
    for (const Index neighbour : graph.neighbours[order[next]]) reach(neighbour);
    const CutWeights weights{{grown_weight, total - reached_weight, reached_weight - grown_weight}};
    if (const double badness = weights.badness(); badness < least_badness) {
      least_badness = badness;
      frontier = {next + 1, reached};
    }
  }

  Array<Side> sides(size, 1);
  for (Index k = 0; k < frontier.end; ++k) sides[order[k]] = k < frontier.begin ? 0 : kSeparator;
  start = order[size - 1];
  return {graph, std::move(sides)};
}

void keep_better(Cut& best, Cut rival) {
  if (best.sides.empty() || is_better(rival, best)) best = std::move(rival);
}

}  // namespace

Cut::Cut(const WeightedGraph& graph, Array<Side> sides) : sides(std::move(sides)) {
  for (Side side = 0; side <= kSeparator; ++side) {
    Index sum = 0;
    for (Index vertex = 0; vertex < graph.size(); ++vertex)
      sum += graph.weights[vertex] & -static_cast<Index>(this->sides[vertex] == side);
    weights[side] = sum;
  }
}

Cut multilevel_cut(const WeightedGraph& graph, std::span<const Level> levels,
                   const Persistence& persistence, Random& random) {
  const auto coarsest = [&]() -> const WeightedGraph& {
    return levels.empty() ? graph : levels.back().graph;
  };
  Cut cut;
  for (int attempt = 0; attempt < persistence.starts; ++attempt) {
    auto start = static_cast<Index>(random() % coarsest().size());
    Cut rival = grow_from(coarsest(), start);
    refine_by_moves(coarsest(), rival, persistence);
    keep_better(cut, std::move(rival));
  }
  while (!levels.empty()) {
    cut.sides = gathered(cut.sides, levels.back().coarse_of);
    levels = levels.first(levels.size() - 1);
    refine_by_moves(coarsest(), cut, persistence);
  }
  return cut;
}

Cut breadth_first_cut(const WeightedGraph& graph, const Persistence& persistence, Random& random) {
  auto start = static_cast<Index>(random() % graph.size());
  Cut cut = grow_from(graph, start);
  keep_better(cut, grow_from(graph, start));
  refine_by_moves(graph, cut, persistence);
  return cut;
}

}  // namespace symplan::symbolic
