// The kernels of rotations, for the best instruction set that this processor has.
#pragma once

#include <array>
#include <concepts>

#include <symplan/plane_rotation.hpp>

#include "numeric/buffer.hpp"
#include "symbolic/cost_model.hpp"
#include "symbolic/rotations/elimination.hpp"

namespace symplan::numeric {

template <class T>
struct Strided {
  T* data;
  symbolic::Offset stride;

  Strided from(symbolic::Offset first) const { return {data + first * stride, stride}; }
};

/// The rows or the columns of a matrix. One of the two strides is 1.
template <class T>
struct Lines {
  T* data;
  symbolic::Offset lanes, lane_stride;
  symbolic::Offset line_stride = 0;
  /// If given, where each line begins, in place of line_stride.
  const symbolic::Offset* origins = nullptr;

  symbolic::Offset origin(symbolic::Index line) const {
    return origins != nullptr ? origins[line] : line * line_stride;
  }
};

/// What the waves of a stage need of one call's rotations and matrix.
template <class T>
struct PreparedStage {
  void make_room(symbolic::Index turns) {
    multipliers.ensure(4 * turns + 2 * symbolic::kMostLanes);
    is_fused.ensure(turns);
  }

  /// False if some entry of a rotation is so small that a multiplier would underflow.
  bool is_usable = false;
  /// Two for each turn of a fused wave, and four for any other turn.
  Buffer<T> multipliers;
  Buffer<bool> is_fused;
  /// What each slot must be multiplied by after the last wave.
  std::array<T, symbolic::kStageLines> scales;
  std::array<symbolic::Offset, symbolic::kStageLines> origins;
  /// A place in each of a panel's cache lines, or in the first so many.
  std::array<symbolic::Offset, 4 * symbolic::kStageLines> footprint;
  symbolic::Index footprint_size = 0;
};

/// Kind is Rotation<T> or ModifiedRotation<T>.
template <class T, class Kind>
struct KindKernels {
  using Stage = symbolic::Stage;

  /// Applies a stage to some lanes, one rotation at a time.
  void (*rotate_in_place)(const Stage& stage, const Kind* rotations, const Lines<T>& lines,
                          symbolic::Extent lanes);
  void (*prepare)(const Stage& stage, const Kind* rotations, const Lines<T>& lines,
                  PreparedStage<T>& prepared);
};

template <class T>
struct RotationKernels {
  /// Each pair (x, y) becomes H (x, y). H comes in registers, since a call can take under 10 ns.
  void (*transform)(symbolic::Offset count, Strided<T> x, Strided<T> y, T h11, T h21, T h12, T h22);

  KindKernels<T, Rotation<T>> ordinary;
  KindKernels<T, ModifiedRotation<T>> modified;

  int panel_lanes;
  /// Applies a stage to the panel that begins a range of lanes, and fetches the next one. If any
  /// result is not finite, it changes nothing and returns false.
  bool (*rotate_panel)(const symbolic::Stage& stage, const PreparedStage<T>& prepared,
                       const Lines<T>& lines, symbolic::Extent lanes);
  /// Finds a block's rotations, and applies them to the columns that are not deferred.
  void (*eliminate)(const symbolic::Elimination& plan, const symbolic::Elimination::Block& block,
                    T* cells, Rotation<T>* rotations);

  template <class Kind>
  const KindKernels<T, Kind>& of() const {
    if constexpr (std::same_as<Kind, Rotation<T>>)
      return ordinary;
    else
      return modified;
  }
};

template <class T>
const RotationKernels<T>& best_rotation_kernels();

}  // namespace symplan::numeric
