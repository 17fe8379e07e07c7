// Cuts a sequence of rotations into stages that fit the cache, and schedules them.
#pragma once

#include "symbolic/rotations/waves.hpp"
#include "symbolic/schedule.hpp"

namespace symplan::symbolic {

/// A few vectors of each of this many lines fit the level 1 cache.
inline constexpr Index kStageLines = 192;
/// The multipliers of this many rotations fit the level 2 cache.
inline constexpr Index kStageTurns = 12288;
/// The positions along the lines, or *lanes*, are independent, and fall into this many groups.
inline constexpr Index kLaneGroups = 32;
/// The schedule's costs are for lines of this length.
inline constexpr Index kNominalLanes = 1024;
/// Stage s keeps its multipliers in buffer s mod kStageBuffers.
inline constexpr Index kStageBuffers = 4;

struct Stage : Waves {
  /// The line in each slot, ascending.
  std::vector<Index> lines;
};

/// Applies a stage to a group of lanes or, for the group kNone, prepares its multipliers.
struct StageStep {
  Index stage, group;
};

struct RotationProgram : Program<StageStep> {
  std::vector<Stage> stages;
  /// The most turns in a stage.
  Index most_turns = 0;
  /// Whether waves save more than it costs to copy their lines in and out, if those are
  /// contiguous, and if they are not.
  bool packs_contiguous = false, packs_strided = false;
};

/// Plans any number of sequences among the same lines, each in time linear in its own length.
class StagePlanner {
 public:
  explicit StagePlanner(Index lines) : frontier_(lines), slot_of_(lines, kNone) {}

  RotationProgram plan(std::span<const LinePair> pairs);

 private:
  std::vector<Index> grow(std::span<const LinePair> pairs, Index& seed, std::vector<Index>& lines);
  Stage next_stage(std::span<const LinePair> pairs, Index& seed);

  Frontier frontier_;
  Array<Index> slot_of_;  // kNone outside the stage at hand
};

}  // namespace symplan::symbolic
