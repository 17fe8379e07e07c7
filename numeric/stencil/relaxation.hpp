// Takes Jacobi steps on a grid, in passes over its tiles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <symplan/matrix_view.hpp>
#include <symplan/stencil.hpp>

#include "numeric/buffer.hpp"
#include "numeric/runner.hpp"
#include "numeric/stencil/tile_kernels.hpp"

namespace symplan::numeric {

/// The values of one call. Each view has a column for each line of the grid.
template <class T>
struct Grids {
  MatrixView<T> u;
  std::optional<MatrixView<const T>> source;
};

template <class T>
class Relaxation {
 public:
  /// The grid must have an interior.
  Relaxation(const GridShape& shape, int threads, Runner runner = run);

  /// Turns to these grids, which are to be advanced by about `steps` at a time. It changes no
  /// value, and bounds those of u and of the source.
  Extremes<T> begin(const Grids<T>& grids, std::int64_t steps);
  /// Returns the largest change in the last step, or 0 unless it is to measure that.
  T advance(std::int64_t steps, bool measures_change);

 private:
  // Wide halos are wasted on a few steps, so those have tilings of their own.
  static constexpr std::array<Index, 4> kDepthLimits{2, 4, 12, symbolic::kDeepestPass};

  void allocate();
  Extremes<T> run_passes(typename TileKernels<T>::Kernel kernel, Index passes, Index steps,
                         bool measures_change);

  const TileKernels<T>* kernels_;
  Runner runner_;
  int most_workers_ = 1;
  /// By whether there is a source, and by the first of kDepthLimits that covers the steps.
  std::array<std::array<symbolic::GridTiling, kDepthLimits.size()>, 2> tilings_;
  /// The next pass, but for its steps.
  Pass<T> pass_{};

  Buffer<T> seams_;
  std::vector<Buffer<T>> rings_;    // for each worker
  std::vector<Extremes<T>> found_;  // by each worker
  std::vector<Index> runner_scratch_;
};

extern template class Relaxation<double>;
extern template class Relaxation<float>;

}  // namespace symplan::numeric
