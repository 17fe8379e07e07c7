// The sizes that plans are cut to, and what their parts cost. Times are in processor cycles,
// roughly. They are constants, so that a plan is the same on every machine.
#pragma once

#include <cstdint>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// The widest vector, in lanes, that a layout may be made for.
inline constexpr int kMostLanes = 16;
/// Tiles begin on multiples of this: three slivers of any width.
inline constexpr int kTileUnit = 3 * kMostLanes;
inline constexpr int kLargestTile = 3 * kTileUnit;
/// The tape kernels are unrolled for columns with up to this many entries below the diagonal.
inline constexpr int kLongestTapeColumn = 12;

/// A place within one task's share of the factor or of the unknowns.
using Local = std::uint16_t;
inline constexpr Offset kLocalPlaces = 65535;

/// How finely the work is cut. Tests lower these, to reach every path with small matrices.
struct Granularity {
  int longest_tape_column = 10;
  int tile = kLargestTile;
  /// Bounds on a cluster's weight, which is about its cells. The upper one fits a level 2 cache,
  /// and must leave room for padding below kLocalPlaces.
  Offset lightest_cluster = 16000;
  Offset heaviest_cluster = 56000;
  /// The least work between reading an update matrix and an unrelated task's reuse of its memory.
  double shortest_reuse_window = 4e6;
  /// The unknowns that one task moves between the caller's order and the plan's.
  Index unknowns_per_move = 4096;
};

static_assert(Granularity().heaviest_cluster + 8 * kMostLanes <= kLocalPlaces);
static_assert((2 + kLargestTile) * kLargestTile + kMostLanes <= kLocalPlaces);

namespace cost {

/// Fronts are padded to whole vectors. Assuming wide ones costs narrow ones nothing.
inline constexpr int kRowGroup = 8;
inline constexpr double kFlopsPerCycle = 13;

constexpr double product(double rows, double columns, double depth) {
  return 2 * rows * columns * depth / kFlopsPerCycle;
}

/// Clearing or adding to cells of a front.
constexpr double assembly(double cells) { return 0.9 * cells; }

/// One substitution, forward or backward, through cells of L.
constexpr double substitution(double cells) { return 0.5 * cells; }

constexpr double factor_tape_column(Index rows) {
  return 6 + 2.0 * rows + 1.2 * static_cast<double>(triangle_size(rows));
}

constexpr double solve_tape_column(Index rows) { return 4 + 2.0 * rows; }

constexpr double factor_front(Index pivots, Index rows) {
  const double k = pivots;
  const double top = round_up(pivots, kRowGroup);
  const double below = round_up(rows, kRowGroup);
  const double update = below * (below + kRowGroup) / 2;
  return 200 + product(top * top / 6 + top * below / 2 + update, 1, k) + assembly(update) +
         0.4 * k * (top + below);
}

/// The cells of a front's panel that a solve reads.
constexpr double panel(Index pivots, Index rows) {
  return pivots * (round_up(pivots, kRowGroup) / 2.0 + round_up(rows, kRowGroup));
}

constexpr double solve_front(Index pivots, Index rows) {
  return 80 + 2.0 * round_up(rows, kRowGroup) + 2 * substitution(panel(pivots, rows));
}

/// A factorization and a solve. Padding speeds up the first and slows the second, so both count,
/// and each cell once more for the room that it takes in the cache.
constexpr double tape_column(Index rows) {
  return factor_tape_column(rows) + solve_tape_column(rows);
}
constexpr double front(Index pivots, Index rows) {
  return factor_front(pivots, rows) + solve_front(pivots, rows) + panel(pivots, rows);
}

/// A factorization and a solve, roughly, from the size of the factor alone.
constexpr double factorization(Offset entries, double flops) {
  return 5 * static_cast<double>(entries) + flops / kFlopsPerCycle;
}

/// Finding the supernodes that an ordering gives, and so its cost.
constexpr double judging(Index unknowns) { return 100.0 * unknowns; }

/// Ordering a graph whose edges have this many ends.
constexpr double quick_dissection(Index vertices, Offset ends) {
  return 2400.0 * vertices + 150.0 * static_cast<double>(ends);
}

constexpr double greedy_ordering(Index vertices, Offset ends) {
  return 900.0 * vertices + 60.0 * static_cast<double>(ends);
}

constexpr double dissection(Index vertices, Offset ends) {
  return 10000.0 * vertices + 1500.0 * static_cast<double>(ends);
}

}  // namespace cost
}  // namespace symplan::symbolic
