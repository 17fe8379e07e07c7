#include "symbolic/ordering/dissection.hpp"

#include <algorithm>
#include <cmath>

#include "symbolic/ordering/separator.hpp"
#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

// Unequal cuts could go on for as many levels as there are vertices.
constexpr int kDeepest = 40;
// The greedy ordering is as good on anything smaller.
constexpr Index kSmallestSplit = 40;
constexpr double kVerticesPerThread = 500;

struct Domain {
  WeightedGraph graph;
  std::vector<Index> vertices;  // of the whole graph
  Index parent = kNone;
};

Domain side_of(const Domain& domain, const Cut& cut, Side side, Index parent) {
  std::vector<Index> members;
  for (Index vertex = 0; vertex < domain.graph.size(); ++vertex)
    if (cut.sides[vertex] == side) members.push_back(vertex);
  return {induced_subgraph(domain.graph, members), gathered(domain.vertices, members), parent};
}

// The halves of those domains that can be split. Domain d is part number first_part + d.
std::vector<Domain> split(std::vector<Domain> domains, Index first_part,
                          const DissectionEffort& effort, int workers) {
  std::vector<Cut> cuts(domains.size() * effort.tries);
  for_each_index(count_of(cuts), workers, [&](Index attempt) {
    const WeightedGraph& graph = domains[attempt / effort.tries].graph;
    if (graph.size() >= kSmallestSplit)
      cuts[attempt] =
          find_separator(graph, effort.seed * 1000003 + first_part * effort.tries + attempt);
  });

  std::vector<Domain> halves(2 * domains.size());
  for_each_index(count_of(domains), workers, [&](Index index) {
    const Domain domain = std::move(domains[index]);
    const auto first = cuts.begin() + index * effort.tries;
    Cut& cut = *std::min_element(first, first + effort.tries, is_better);
    if (std::isinf(cut.weights.badness())) return;
    refine_by_flow(domain.graph, cut);
    for (const Side side : {0, 1})
      halves[2 * index + side] = side_of(domain, cut, side, first_part + index);
  });
  std::erase_if(halves, [](const Domain& half) { return half.vertices.empty(); });
  return halves;
}

}  // namespace

Dissection::Dissection(const WeightedGraph& graph, const DissectionEffort& effort, int threads)
    : part_of_vertex_(graph.size()) {
  const int workers = usable_threads(graph.size() / kVerticesPerThread, threads);
  std::vector<Domain> domains;
  domains.push_back({graph, identity_permutation(graph.size())});
  for (int depth = 0; !domains.empty(); ++depth) {
    const Index first_part = count_of(parents_);
    for (const Domain& domain : domains) {
      for (const Index vertex : domain.vertices) part_of_vertex_[vertex] = count_of(parents_);
      parents_.push_back(domain.parent);
    }
    if (depth == kDeepest) break;
    domains = split(std::move(domains), first_part, effort, workers);
  }
}

std::vector<Index> Dissection::stages(int joined_lowest, int joined_highest) const {
  const Index parts = count_of(parents_);
  std::vector<Index> heights(parts), depths(parts), stages(parts);
  for (Index part = parts - 1; part > 0; --part)
    heights[parents_[part]] = std::max(heights[parents_[part]], heights[part] + 1);
  for (Index part = 1; part < parts; ++part) depths[part] = depths[parents_[part]] + 1;
  for (Index part = 0; part < parts; ++part)
    if (heights[part] >= joined_lowest)
      stages[part] = depths[part] < joined_highest ? heights[0] : heights[part];
  return gathered(stages, part_of_vertex_);
}

}  // namespace symplan::symbolic
