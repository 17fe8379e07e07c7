#include "numeric/rotations/sequence.hpp"

#include <algorithm>

namespace symplan::numeric {
namespace {

using symbolic::divide_up;
using symbolic::Extent;
using symbolic::kStageBuffers;

// Lines that are rotated where they lie go in pieces, to stay in the cache. Strided lanes may all
// fall into one set of it.
constexpr int kContiguousPieceBytes = 8192, kStridedPieceLanes = 4;
// More groups than workers, so that one that comes late or runs slowly holds nobody up.
constexpr Offset kGroupsPerWorker = 4;

// The lanes in groups of whole pieces. The pieces, and so the bits, are the same for any threads.
struct LaneGroups {
  LaneGroups(const Schedule& schedule, Offset lanes, int piece, int threads)
      : lanes(lanes), piece(piece), pieces(divide_up(lanes, piece)) {
    const Offset most = std::min<Offset>(pieces, symbolic::kLaneGroups);
    const double scale = static_cast<double>(lanes) / symbolic::kNominalLanes;
    if (most > 1) workers = std::min<Offset>(most, workers_for(schedule, threads, scale));
    if (workers > 1) count = std::min(most, kGroupsPerWorker * workers);
  }

  /// Calls work(one piece, that piece with the rest of the group).
  template <class Work>
  void for_each_piece(Index group, const Work& work) const {
    const Offset end = std::min(lanes, pieces * (group + 1) / count * piece);
    for (Offset first = pieces * group / count * piece; first < end; first += piece)
      work(Extent{first, std::min(first + piece, end)}, Extent{first, end});
  }

  Offset lanes, piece, pieces;
  int workers = 1;
  Index count = 1;
};

}  // namespace

template <class T>
template <class Kind>
void SequenceRunner<T>::apply_in_place(const symbolic::RotationProgram& program,
                                       const Kind* rotations, const Lines<T>& lines) const {
  const int piece = lines.lane_stride == 1 ? kContiguousPieceBytes / sizeof(T) : kStridedPieceLanes;
  const LaneGroups groups(program.schedule, lines.lanes, piece, threads_);
  symbolic::for_each_index(groups.count, groups.workers, [&](Index group) {
    groups.for_each_piece(group, [&](Extent lanes, Extent /*onwards*/) {
      for (const symbolic::Stage& stage : program.stages)
        kernels_.template of<Kind>().rotate_in_place(stage, rotations, lines, lanes);
    });
  });
}

template <class T>
template <class Kind>
void SequenceRunner<T>::apply(const symbolic::RotationProgram& program, const Kind* rotations,
                              const Lines<T>& lines) const {
  if (program.stages.empty()) return;
  // Even if this call needs no scratch, so that no later one allocates.
  auto scratch = scratch_.borrow();
  scratch->for_runner.ensure(runner_scratch_bytes(program.schedule));
  for (Index k = 0; k < std::min(kStageBuffers, symbolic::count_of(program.stages)); ++k)
    scratch->stages[k].make_room(program.most_turns);

  const bool packs = lines.lane_stride == 1 ? program.packs_contiguous : program.packs_strided;
  if (!packs || lines.lanes < kLeastPackedLanes) return apply_in_place(program, rotations, lines);

  const KindKernels<T, Kind>& kind = kernels_.template of<Kind>();
  const LaneGroups groups(program.schedule, lines.lanes, kernels_.panel_lanes, threads_);
  const auto run_step = [&](Index task, int /*worker*/) {
    const symbolic::StageStep step = program.steps[task];
    if (step.group >= groups.count) return;
    const symbolic::Stage& stage = program.stages[step.stage];
    PreparedStage<T>& prepared = scratch->stages[step.stage % kStageBuffers];
    if (step.group == symbolic::kNone) return kind.prepare(stage, rotations, lines, prepared);
    groups.for_each_piece(step.group, [&](Extent lanes, Extent onwards) {
      if (!kernels_.rotate_panel(stage, prepared, lines, onwards))
        kind.rotate_in_place(stage, rotations, lines, lanes);
    });
  };
  runner_({program.schedule, groups.workers, scratch->for_runner.span(), run_step});
}

#define SYMPLAN_INSTANTIATE(T, Kind)                                                       \
  template void SequenceRunner<T>::apply(const symbolic::RotationProgram&, const Kind<T>*, \
                                         const Lines<T>&) const
SYMPLAN_INSTANTIATE(double, Rotation);
SYMPLAN_INSTANTIATE(double, ModifiedRotation);
SYMPLAN_INSTANTIATE(float, Rotation);
SYMPLAN_INSTANTIATE(float, ModifiedRotation);

}  // namespace symplan::numeric
