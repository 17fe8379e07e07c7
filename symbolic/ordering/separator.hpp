// Small sets of vertices that cut a graph in two.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "symbolic/ordering/coarsening.hpp"

namespace symplan::symbolic {

using Side = std::uint8_t;
inline constexpr Side kSeparator = 2;

/// The weights of side 0, side 1 and the separator.
struct CutWeights : std::array<Index, 3> {
  /// The separator's weight, raised as the sides grow unequal. Infinite if one is empty.
  double badness() const {
    const auto [a, b, separator] = static_cast<const std::array<Index, 3>&>(*this);
    if (a == 0 || b == 0) return std::numeric_limits<double>::infinity();
    const double sum = a + b;
    // The small term ranks empty separators by their sides.
    return (separator + 1e-3) * sum * sum / (4.0 * a * b);
  }
};

/// No edge joins side 0 to side 1.
struct Cut {
  Cut() = default;
  Cut(const WeightedGraph& graph, Array<Side> sides);

  Array<Side> sides;
  CutWeights weights{};
};

inline bool is_better(const Cut& a, const Cut& b) {
  return a.weights.badness() < b.weights.badness();
}

/// How long a search goes on.
struct Persistence {
  int starts = 4;  // on the coarsest graph
  int passes = 12;
  Index losses = 300;  // in a row, within a pass
};

/// Moves vertices one at a time, as Fiduccia and Mattheyses do, while that lowers the badness.
void refine_by_moves(const WeightedGraph& graph, Cut& cut, const Persistence& persistence);

/// Replaces the separator by the lightest one near it, which a maximum flow finds.
void refine_by_flow(const WeightedGraph& graph, Cut& cut);

/// Cuts the coarsest of the graph's levels, and refines that cut on each finer one.
Cut multilevel_cut(const WeightedGraph& graph, std::span<const Level> levels,
                   const Persistence& persistence, Random& random);

/// Contraction blurs the thin, slanting separators of regular meshes. They are fronts of a search
/// from a far corner.
Cut breadth_first_cut(const WeightedGraph& graph, const Persistence& persistence, Random& random);

}  // namespace symplan::symbolic
