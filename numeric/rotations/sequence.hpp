// The executor for planned sequences of rotations.
#pragma once

#include <array>

#include <symplan/matrix_view.hpp>

#include "numeric/rotations/kernels.hpp"
#include "numeric/runner.hpp"
#include "symbolic/pool.hpp"

namespace symplan::numeric {

/// With fewer lanes, waves save less than their multipliers cost.
inline constexpr Offset kLeastPackedLanes = 4;

template <class T>
Lines<T> rows_of(MatrixView<T> a) {
  return {a.data(), a.columns(), a.stride(), 1};
}

template <class T>
Lines<T> columns_of(MatrixView<T> a) {
  return {a.data(), a.rows(), 1, a.stride()};
}

/// Calls may overlap. It allocates only for more of them, or a larger program, than ever before.
template <class T>
class SequenceRunner {
 public:
  explicit SequenceRunner(int threads, Runner runner = &run) : threads_(threads), runner_(runner) {}

  /// Kind is Rotation<T> or ModifiedRotation<T>.
  template <class Kind>
  void apply(const symbolic::RotationProgram& program, const Kind* rotations,
             const Lines<T>& lines) const;

 private:
  template <class Kind>
  void apply_in_place(const symbolic::RotationProgram& program, const Kind* rotations,
                      const Lines<T>& lines) const;

  struct Scratch {
    std::array<PreparedStage<T>, symbolic::kStageBuffers> stages;
    Buffer<std::byte> for_runner;
  };

  int threads_;
  Runner runner_;
  const RotationKernels<T>& kernels_ = best_rotation_kernels<T>();
  mutable symbolic::Pool<Scratch> scratch_;
};

}  // namespace symplan::numeric
