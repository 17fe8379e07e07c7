// Small sets of vertices that cut a graph in two.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {

using Side = std::uint8_t;
inline constexpr Side kSeparator = 2;

/// The weights of side 0, side 1 and the separator.
struct CutWeights : std::array<Index, 3> {
  /// The separator's weight, raised as the sides grow unequal. Infinite if one is empty.
  double badness() const;
};

/// No edge joins side 0 to side 1.
struct Cut {
  Cut() = default;
  Cut(const WeightedGraph& graph, std::vector<Side> sides);

  std::vector<Side> sides;
  CutWeights weights{};
};

inline bool is_better(const Cut& a, const Cut& b) {
  return a.weights.badness() < b.weights.badness();
}

/// Moves vertices one at a time, as Fiduccia and Mattheyses do, while that lowers the badness.
void refine_by_moves(const WeightedGraph& graph, Cut& cut);

/// Replaces the separator by the lightest one near it, which a maximum flow finds.
void refine_by_flow(const WeightedGraph& graph, Cut& cut);

/// The better of a multilevel search and a breadth-first one. It depends only on the arguments.
Cut find_separator(const WeightedGraph& graph, std::uint32_t seed);

}  // namespace symplan::symbolic
