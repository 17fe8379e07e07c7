#include "symbolic/ordering/twins.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// The same for twins, and seldom for other neighbours.
std::uint32_t sum_around(const Graph& graph, Index vertex) {
  auto sum = static_cast<std::uint32_t>(vertex);
  for (const Index neighbour : graph[vertex]) sum += neighbour;
  return sum;
}

// Compares neighbours whose lists are equally long.
class TwinTest {
 public:
  explicit TwinTest(const Graph& graph) : graph_(graph) {}

  bool operator()(Index a, Index b) { return agree_in_order(graph_, a, b) || agree_as_sets(a, b); }

 private:
  bool agree_as_sets(Index a, Index b) {
    marks_.resize(graph_.size(), kNone);
    if (std::exchange(marked_, a) != a) {
      marks_[a] = a;
      for (const Index neighbour : graph_[a]) marks_[neighbour] = a;
    }
    return std::ranges::all_of(graph_[b], [&](Index neighbour) { return marks_[neighbour] == a; });
  }

  const Graph& graph_;
  Array<Index> marks_;
  Index marked_ = kNone;
};

}  // namespace

bool seems_to_have_twins(const Graph& graph) {
  constexpr Index kMostSamples = 128, kVerticesPerSample = 8;
  // Multiples of the golden ratio spread evenly, and fall in step with no period.
  constexpr std::uint32_t kGolden = 0x9E3779B9;
  TwinTest are_twins(graph);
  const Index samples = std::min(kMostSamples, 1 + graph.size() / kVerticesPerSample);
  for (Index sample = 0; sample < samples; ++sample) {
    const auto vertex = static_cast<Index>(Offset{sample * kGolden} * graph.size() >> 32);
    const std::uint32_t sum = sum_around(graph, vertex);
    for (const Index other : graph[vertex])
      if (graph.length(other) == graph.length(vertex) && sum_around(graph, other) == sum &&
          are_twins(vertex, other))
        return true;
  }
  return false;
}

Array<Index> first_twins(const Graph& graph) {
  Array<std::uint32_t> sums(graph.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex) sums[vertex] = sum_around(graph, vertex);

  TwinTest are_twins(graph);
  Array<Index> firsts = identity_permutation(graph.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    if (firsts[vertex] != vertex) continue;
    Index latest = vertex;
    for (const Index other : graph[vertex])
      if (sums[other] == sums[vertex] && other > vertex &&
          graph.length(other) == graph.length(vertex) && are_twins(latest, other))
        firsts[latest = other] = vertex;
  }
  return firsts;
}

}  // namespace symplan::symbolic
