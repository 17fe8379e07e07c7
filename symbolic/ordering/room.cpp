// Orderings are slowest on graphs without small separators, which have the worst fill. No ordering
// of a graph has a shorter longest column than the best ordering of a minor: of what is left when
// edges are contracted or dropped. So a minor of the size that the memory allows is ordered first.
#include "symbolic/ordering/room.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "symbolic/memory_limit.hpp"
#include "symbolic/ordering/candidates.hpp"

namespace symplan::symbolic {
namespace {

// The slow orderings do not shrink the best factor of the quick ones by more than this.
constexpr double kMostShrinkage = 1.5;
// The minor has this many vertices for each of the least clique that is too large.
constexpr double kMinorPerClique = 2.5;
// A graph is ordered as it is, unless it is this much larger than the minor and than a small graph.
constexpr double kLeastContraction = 1.5;
constexpr Index kQuicklyOrdered = 20000;
constexpr Index kMostEdgesPerPart = 32;

// Whether a search that has reached `count` vertices still has a quarter of them in its frontier.
// In a mesh it has far fewer.
bool spreads_quickly(const Graph& graph, Index count) {
  Array<Index> queue;
  std::vector<bool> is_reached(graph.size());
  const auto reach = [&](Index vertex) {
    if (is_reached[vertex] || is_dense_row(graph, vertex)) return;
    is_reached[vertex] = true;
    queue.push_back(vertex);
  };
  Index next = 0;
  for (Index start = 0; count_of(queue) < count && start < graph.size(); ++start)
    for (reach(start); next < count_of(queue) && count_of(queue) < count; ++next)
      for (const Index neighbour : graph[queue[next]]) reach(neighbour);
  return count - next > count / 4;
}

// Grows connected parts from evenly spaced vertices, in turns. Gives each vertex its part or kNone.
Array<Index> grown_parts(const Graph& graph, Index parts) {
  const Index largest = 2 * divide_up(graph.size(), parts);
  Array<Index> part_of(graph.size(), kNone), sizes(parts), queue;
  queue.reserve(graph.size());
  const auto join = [&](Index vertex, Index part) {
    if (part_of[vertex] != kNone || sizes[part] == largest) return;
    part_of[vertex] = part;
    ++sizes[part];
    queue.push_back(vertex);
  };
  for (Index part = 0; part < parts; ++part)
    join(static_cast<Index>(Offset{part} * graph.size() / parts), part);
  for (std::size_t next = 0; next < queue.size(); ++next)
    for (const Index neighbour : graph[queue[next]]) join(neighbour, part_of[queue[next]]);
  return part_of;
}

// The parts, with the first few edges of each, so that hubs do not take them all.
Graph minor_of(const Graph& graph, Index parts) {
  const Array<Index> part_of = grown_parts(graph, parts);
  Array<Index> ends(Offset{parts} * kMostEdgesPerPart), lengths(parts);
  const auto list = [&](Index part) {
    return std::span(ends).subspan(Offset{part} * kMostEdgesPerPart, lengths[part]);
  };
  const auto has_room = [&](Index part) {
    return part != kNone && lengths[part] < kMostEdgesPerPart;
  };
  for (Index vertex = graph.size() - 1; vertex >= 0; --vertex) {
    const Index a = part_of[vertex];
    for (const Index neighbour : graph[vertex]) {
      if (!has_room(a)) break;
      const Index b = part_of[neighbour];
      if (a == b || !has_room(b) || std::ranges::count(list(a), b) > 0) continue;
      ++lengths[a], ++lengths[b];
      list(a).back() = b;
      list(b).back() = a;
    }
  }
  Graph minor;
  for (Index part = 0; part < parts; ++part) minor.push_list(list(part));
  return minor;
}

}  // namespace

void require_room_for_factor(const Graph& graph, int threads) {
  if (graph.size() < kQuicklyOrdered) return;
  const double too_long = std::sqrt(2 * kMostShrinkage * memory_limit() / sizeof(float));
  const double parts = kMinorPerClique * too_long;
  const double cycles = static_cast<double>(graph.items.size()) / 2 - graph.size();
  if (graph.size() < kLeastContraction * parts || cycles < too_long ||
      !spreads_quickly(graph, static_cast<Index>(too_long)))
    return;

  const Graph minor = minor_of(graph, static_cast<Index>(parts));
  const Candidates candidates(minor, {.threads = threads});
  Index longest = std::ranges::max(candidates.min_degree().counts);
  if (longest > too_long)
    longest = std::min(longest, std::ranges::max(candidates.quick_dissection().counts));
  if (longest <= too_long) return;
  const double entries = static_cast<double>(triangle_size(longest)) / kMostShrinkage;
  require_memory(
      "even in float, a factor of at least " + std::to_string(std::llround(entries)) + " entries",
      sizeof(float) * entries);
}

bool may_come_to_fit(const EliminationTree& tree) {
  return !is_beyond_memory(sizeof(float) * static_cast<double>(tree.entries()) / kMostShrinkage);
}

}  // namespace symplan::symbolic
