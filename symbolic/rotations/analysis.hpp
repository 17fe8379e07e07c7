// All that is known of a sequence of rotations before its angles are.
#pragma once

#include "symbolic/rotations/stages.hpp"

namespace symplan::symbolic {

struct RotationAnalysis {
  RotationAnalysis(Index lines, std::span<const LinePair> pairs);

  Index lines;
  Lists<Index> successors;
  /// The longest path to each rotation, and the rotations at each such distance.
  Array<Index> levels;
  Lists<Index> level_sets;
  RotationProgram program;
};

}  // namespace symplan::symbolic
