// Fuses rotations into waves, which pass over the matrix once for several rotations.
//
// A wave holds a few lines in registers. In each step, another line is loaded, meets each of the
// held lines in turn, and is stored. That fits rotations against pivot rows. In a wave that
// *shifts*, the two lines trade roles at each meeting, which fits sweeps over neighbouring lines.
#pragma once

#include <cstdint>

#include "symbolic/rotations/frontier.hpp"

namespace symplan::symbolic {

/// The most lines that a wave holds.
inline constexpr int kWaveDepth = 3;

/// A line's number within a stage.
using Slot = std::uint8_t;

/// A rotation, in its place in a wave.
struct Turn {
  Index rotation;
  Slot x, y;
  bool holds_y;

  Slot held() const { return holds_y ? y : x; }
  Slot passing() const { return holds_y ? x : y; }
};

/// The line that a step loads, and the one that it stores.
struct Ports {
  Slot in, out;
};

struct Wave {
  Index turns;
  /// The turns of each step; 0 for loose turns, which have no steps.
  std::uint8_t depth;
  bool shifts;
};

/// Each wave takes its turns and its ports from where the last one left off.
struct Waves {
  std::vector<Wave> waves;
  Array<Turn> turns;
  std::vector<Ports> ports;
};

/// Puts rotations among `slots` lines into waves, in an order that respects their dependencies.
Waves fuse_into_waves(Index slots, std::span<const LinePair> pairs);

}  // namespace symplan::symbolic
