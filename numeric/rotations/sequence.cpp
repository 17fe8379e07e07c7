#include "numeric/rotations/sequence.hpp"

#include <algorithm>

namespace symplan::numeric {
namespace {

using symbolic::divide_up;
using symbolic::Extent;
using symbolic::kStageBuffers;

// Lines that are rotated where they lie go in pieces of this size, to stay in the cache.
constexpr int kPieceBytes = 8192;
// More groups than workers, so that one that comes late or runs slowly holds nobody up.
constexpr Offset kGroupsPerWorker = 4;

}  // namespace

// The lanes are cut into pieces in the same way for any number of workers, and so the bits are too.
template <class T>
template <class Kind>
void SequenceRunner<T>::apply(const symbolic::RotationProgram& program, const Kind* rotations,
                              const Lines<T>& lines) const {
  if (lines.lanes == 0 || program.stages.empty()) return;
  const bool packs =
      lines.lanes >= kLeastPackedLanes && (program.repays_packing || lines.lane_stride != 1);
  const int piece = packs ? kernels_.panel_lanes : kPieceBytes / static_cast<int>(sizeof(T));
  const Offset pieces = divide_up(lines.lanes, piece);
  const Offset most_groups = std::min<Offset>(pieces, symbolic::kLaneGroups);
  const double scale = static_cast<double>(lines.lanes) / symbolic::kNominalLanes;
  const auto workers = static_cast<int>(
      most_groups == 1
          ? 1
          : std::min<Offset>(most_groups, workers_for(program.schedule, threads_, scale)));
  const Offset groups = workers == 1 ? 1 : std::min(most_groups, kGroupsPerWorker * workers);

  auto scratch = scratch_.borrow();
  scratch->for_runner.ensure(runner_scratch_bytes(program.schedule));
  for (Index k = 0; k < std::min(kStageBuffers, symbolic::count_of(program.stages)); ++k)
    scratch->stages[k].make_room(program.most_turns);

  const KindKernels<T, Kind>& kind = kernels_.template of<Kind>();
  const auto run_step = [&](Index task, int /*worker*/) {
    const symbolic::StageStep step = program.steps[task];
    if (step.group >= groups) return;
    const symbolic::Stage& stage = program.stages[step.stage];
    PreparedStage<T>& prepared = scratch->stages[step.stage % kStageBuffers];
    if (step.group == symbolic::kNone) {
      if (packs) kind.prepare(stage, rotations, lines, prepared);
      return;
    }
    const Offset end = std::min(lines.lanes, pieces * (step.group + 1) / groups * piece);
    for (Offset first = pieces * step.group / groups * piece; first < end; first += piece)
      if (!packs || !kernels_.rotate_panel(stage, prepared, lines, Extent{first, end}))
        kind.rotate_in_place(stage, rotations, lines, Extent{first, std::min(first + piece, end)});
  };
  runner_({program.schedule, workers, scratch->for_runner.span(), run_step});
}

#define SYMPLAN_INSTANTIATE(T, Kind)                                                       \
  template void SequenceRunner<T>::apply(const symbolic::RotationProgram&, const Kind<T>*, \
                                         const Lines<T>&) const
SYMPLAN_INSTANTIATE(double, Rotation);
SYMPLAN_INSTANTIATE(double, ModifiedRotation);
SYMPLAN_INSTANTIATE(float, Rotation);
SYMPLAN_INSTANTIATE(float, ModifiedRotation);

}  // namespace symplan::numeric
