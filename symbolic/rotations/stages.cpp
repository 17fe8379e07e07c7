#include "symbolic/rotations/stages.hpp"

#include <algorithm>
#include <queue>

namespace symplan::symbolic {
namespace {

// In cycles.
constexpr double kPreparingTurn = 10, kRotatingPair = 0.3, kPackingEntry = 1;

Program<StageStep> schedule_stages(std::span<const Stage> stages) {
  ProgramBuilder<StageStep> builder;
  std::vector<std::vector<Index>> buffer_users(kStageBuffers);
  std::vector<Index> latest(kLaneGroups, kNone);
  for (Index stage = 0; stage < count_of(stages); ++stage) {
    const double turns = count_of(stages[stage].turns), lines = count_of(stages[stage].lines);
    const double cost = (kRotatingPair * turns + kPackingEntry * lines) * kNominalLanes;
    std::vector<Index>& users = buffer_users[stage % kStageBuffers];
    const Index prepared = builder.add({stage, kNone}, kPreparingTurn * turns, users);
    for (Index group = 0; group < kLaneGroups; ++group)
      latest[group] = builder.add({stage, group}, cost / kLaneGroups, {prepared, latest[group]});
    users = latest;
  }
  return builder.finish();
}

// A copy in and out costs two passes over a line. A rotation in place costs one, and strided
// lines cannot use vectors for it.
void weigh_packing(RotationProgram& program) {
  Offset copies = 0, turns = 0, saved_passes = 0;
  for (const Stage& stage : program.stages) {
    copies += std::ssize(stage.lines);
    turns += std::ssize(stage.turns);
    for (const Wave wave : stage.waves)
      if (wave.depth > 0) saved_passes += wave.turns - wave.turns / wave.depth;
  }
  program.packs_contiguous = saved_passes > 2 * copies;
  program.packs_strided = 4 * turns > 3 * copies;
}

}  // namespace

// Takes every ready rotation among the lines so far, and only then admits another line. Admitting
// them breadth first makes the stage deep as well as wide.
std::vector<Index> StagePlanner::grow(std::span<const LinePair> pairs, Index& seed,
                                      std::vector<Index>& lines) {
  std::vector<Index> taken;
  std::queue<Index> inside, on_border;
  const auto new_lines = [&](Index rotation) {
    return (slot_of_[pairs[rotation].x] == kNone) + (slot_of_[pairs[rotation].y] == kNone);
  };
  const auto note = [&](Index ready) {
    if (ready != kNone) (new_lines(ready) == 0 ? inside : on_border).push(ready);
  };

  while (count_of(taken) < kStageTurns) {
    while (seed < count_of(pairs) && frontier_.has_passed(seed)) ++seed;
    if (seed == count_of(pairs)) break;
    if (inside.empty() && on_border.empty()) note(seed);
    std::queue<Index>& queue = inside.empty() ? on_border : inside;
    const Index rotation = queue.front();
    queue.pop();
    if (count_of(lines) + new_lines(rotation) > kStageLines) break;

    const auto [x, y] = pairs[rotation];
    for (const Index line : {x, y})
      if (std::exchange(slot_of_[line], 0) == kNone) lines.push_back(line);
    frontier_.take(rotation);
    taken.push_back(rotation);
    note(frontier_.ready_on(x));
    if (frontier_.ready_on(y) != frontier_.ready_on(x)) note(frontier_.ready_on(y));
  }
  return taken;
}

Stage StagePlanner::next_stage(std::span<const LinePair> pairs, Index& seed) {
  std::vector<Index> lines;
  const std::vector<Index> taken = grow(pairs, seed, lines);
  std::ranges::sort(lines);
  for (Index slot = 0; slot < count_of(lines); ++slot) slot_of_[lines[slot]] = slot;

  std::vector<LinePair> slots;
  slots.reserve(taken.size());
  for (const Index rotation : taken)
    slots.push_back({slot_of_[pairs[rotation].x], slot_of_[pairs[rotation].y]});
  for (const Index line : lines) slot_of_[line] = kNone;

  Waves waves = fuse_into_waves(count_of(lines), slots);
  for (Turn& turn : waves.turns) turn.rotation = taken[turn.rotation];
  return {std::move(waves), std::move(lines)};
}

RotationProgram StagePlanner::plan(std::span<const LinePair> pairs) {
  frontier_.start(pairs);
  std::vector<Stage> stages;
  Index most_turns = 0;
  for (Index seed = 0, planned = 0; planned < count_of(pairs);) {
    stages.push_back(next_stage(pairs, seed));
    planned += count_of(stages.back().turns);
    most_turns = std::max(most_turns, count_of(stages.back().turns));
  }
  RotationProgram program{schedule_stages(stages), std::move(stages), most_turns};
  weigh_packing(program);
  return program;
}

}  // namespace symplan::symbolic
