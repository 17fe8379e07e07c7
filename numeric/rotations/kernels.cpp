#include "numeric/rotations/kernels.hpp"

#include "numeric/givens.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/rotations/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/rotations/waves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::Elimination;

template <class T, class Kind>
void rotate_in_place(const Stage& stage, const Kind* rotations, const Lines<T>& lines,
                     symbolic::Extent lanes) {
  const auto line = [&](symbolic::Slot slot) SYMPLAN_LAMBDA {
    const Offset first = lines.origin(stage.lines[slot]) + lanes.begin * lines.lane_stride;
    return Strided<T>{lines.data + first, lines.lane_stride};
  };
  for (const Turn turn : stage.turns) {
    const Kind& rotation = rotations[turn.rotation];
    if constexpr (std::same_as<Kind, ModifiedRotation<T>>) {
      if (rotation.is_identity()) continue;
    }
    const PlaneMatrix<T> h = rotation.matrix();
    transform_lines(lanes.size(), line(turn.x), line(turn.y), h.h11, h.h21, h.h12, h.h22);
  }
}

template <class T, class Kind>
void prepare(const Stage& stage, const Kind* rotations, const Lines<T>& lines,
             PreparedStage<T>& prepared) {
  locate_lines(stage, lines, prepared);
  prepared.is_usable = find_multipliers(stage, rotations, prepared);
}

// Rotates entries into a pivot. A running sum of squares lets the square roots overlap.
template <class T>
struct PivotGrowth {
  using Limits = std::numeric_limits<T>;
  T pivot, squares = pivot * pivot;

  HWY_INLINE Rotation<T> absorb(T entry) {
    squares += entry * entry;
    if (HWY_LIKELY(squares > Limits::min() / Limits::epsilon() && squares < Limits::max())) {
      const T before = std::exchange(pivot, std::copysign(std::sqrt(squares), pivot));
      return {before / pivot, entry / pivot};
    }
    const Givens<T> givens = numeric::rotg(pivot, entry);
    *this = {givens.r};
    return givens.rotation;
  }
};

template <class T>
void eliminate(const Elimination& plan, const Elimination::Block& block, T* cells,
               Rotation<T>* rotations) {
  const Offset* const origins = plan.origins.data();
  for (Index column = block.columns.begin; column < block.columns.end; ++column) {
    T* pivot_row = cells + (origins[plan.order[column]] + column);
    PivotGrowth<T> growth{*pivot_row};
    for (const symbolic::LinePair pair : plan.pairs[column]) {
      if (T* const leader = cells + (origins[pair.x] + column); leader != pivot_row) {
        *std::exchange(pivot_row, leader) = growth.pivot;
        growth = {*leader};
      }
      T* const row = cells + (origins[pair.y] + column);
      const Rotation<T> rotation = *rotations++ = growth.absorb(*row);
      const Index end = std::min(plan.rows[pair.y].end, block.deferred.begin);
      transform_contiguous(end - column - 1, rotation.matrix(), pivot_row + 1, row + 1);
    }
    *pivot_row = growth.pivot;
  }
}

template <class T, class Kind>
constexpr KindKernels<T, Kind> kKindKernels{&rotate_in_place<T, Kind>, &prepare<T, Kind>};

template <class T>
constexpr RotationKernels<T> kRotationKernels{&transform_lines<T>,
                                              kKindKernels<T, Rotation<T>>,
                                              kKindKernels<T, ModifiedRotation<T>>,
                                              kPanelLanes<T>,
                                              &rotate_panel<T>,
                                              &eliminate<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kRotationKernels, RotationKernels, best_rotation_kernels)

}  // namespace symplan::numeric
#endif
