#include "numeric/stencil/relaxation.hpp"

#include <algorithm>
#include <utility>

namespace symplan::numeric {
namespace {

using symbolic::GridTiling;

// Moving the points of a pass costs about as much as this many steps.
constexpr double kMoveSteps = 4;
// The least share of a pass for which a grid is cut further.
constexpr double kCyclesPerWorker = 100e3;

// Returns the tiling and its workers.
std::pair<GridTiling, int> tile_for_threads(const GridShape& shape, symbolic::StencilWork work,
                                            int threads) {
  GridTiling serial = choose_tiling(shape, work);
  work.workers = symbolic::usable_threads(serial.schedule.work / kCyclesPerWorker, threads);
  if (work.workers > 1) {
    GridTiling shared = choose_tiling(shape, work);
    if (workers_for(shared.schedule, work.workers) > 1) return {std::move(shared), work.workers};
  }
  return {std::move(serial), 1};
}

template <class T>
Field<T> field_of(MatrixView<T> view, const symbolic::Box& grid) {
  return {view.data(), view.stride(), view.stride() * grid[symbolic::kY].size()};
}

}  // namespace

template <class T>
Relaxation<T>::Relaxation(const GridShape& shape, int threads, Runner runner)
    : kernels_(&best_tile_kernels<T>()), runner_(runner) {
  for (const bool has_source : {false, true})
    for (std::size_t k = 0; k < kDepthLimits.size(); ++k) {
      auto [tiling, workers] = tile_for_threads(
          shape, {sizeof(T), kernels_->lanes, has_source, kDepthLimits[k]}, threads);
      tilings_[has_source][k] = std::move(tiling);
      most_workers_ = std::max(most_workers_, workers);
    }
}

// Enough for any later call.
template <class T>
void Relaxation<T>::allocate() {
  Offset seam_points = 0, ring_size = 0;
  std::size_t runner_bytes = 0;
  for (const auto& by_depth : tilings_)
    for (const GridTiling& tiling : by_depth) {
      seam_points = std::max(seam_points, tiling.seam_points());
      ring_size = std::max(ring_size, tiling.rings.size());
      runner_bytes = std::max(runner_bytes, runner_scratch_bytes(tiling.schedule));
    }
  seams_.ensure(2 * seam_points);
  rings_.resize(most_workers_);
  for (Buffer<T>& rings : rings_) rings.ensure(ring_size);
  runner_scratch_.resize(runner_bytes / sizeof(Index));
  found_.resize(most_workers_);
}

template <class T>
Extremes<T> Relaxation<T>::begin(const Grids<T>& grids, std::int64_t steps) {
  if (found_.empty()) allocate();
  const auto limit = std::lower_bound(kDepthLimits.begin(), kDepthLimits.end() - 1, steps);
  const GridTiling& tiling = tilings_[grids.source.has_value()][limit - kDepthLimits.begin()];
  pass_ = {.tiling = &tiling,
           .u = field_of(grids.u, tiling.grid),
           .source = grids.source ? field_of(*grids.source, tiling.grid) : Field<const T>{},
           .old_seams = seams_.data(),
           .new_seams = seams_.data() + tiling.seam_points(),
           .steps = 0,
           .measures_change = false};
  return run_passes(kernels_->begin, 1, 0, false);
}

template <class T>
T Relaxation<T>::advance(std::int64_t steps, bool measures_change) {
  const GridTiling& tiling = *pass_.tiling;
  T change = 0;
  for (std::int64_t passes = (steps - 1) / tiling.depth + 1; steps > 0;) {
    const auto passes_now = static_cast<Index>(std::min<std::int64_t>(passes, tiling.passes));
    const auto steps_now =
        static_cast<Index>(std::min(steps, ((steps - 1) / passes + 1) * passes_now));
    passes -= passes_now;
    steps -= steps_now;
    change =
        run_passes(kernels_->advance, passes_now, steps_now, measures_change && steps == 0).change;
  }
  return change;
}

// Shares the steps evenly among the schedule's first passes, and leaves the other passes out.
template <class T>
Extremes<T> Relaxation<T>::run_passes(typename TileKernels<T>::Kernel kernel, Index passes,
                                      Index steps, bool measures_change) {
  const GridTiling& tiling = *pass_.tiling;
  const auto run_task = [&](Index task, int worker) {
    const Index number = task / tiling.tiles();
    if (number >= passes) return;
    Pass<T> pass = pass_;
    pass.steps = (steps + number) / passes;
    pass.measures_change = measures_change && number + 1 == passes;
    if (number % 2 == 1) std::swap(pass.old_seams, pass.new_seams);
    found_[worker].include(kernel(pass, task % tiling.tiles(), rings_[worker].data()));
  };
  const double share =
      (steps + passes * kMoveSteps) / (tiling.passes * (tiling.depth + kMoveSteps));
  runner_({tiling.schedule, workers_for(tiling.schedule, most_workers_, share),
           std::as_writable_bytes(std::span(runner_scratch_)), run_task});
  if (passes % 2 == 1) std::swap(pass_.old_seams, pass_.new_seams);

  Extremes<T> all;
  for (Extremes<T>& found : found_) all.include(std::exchange(found, {}));
  return all;
}

template class Relaxation<double>;
template class Relaxation<float>;

}  // namespace symplan::numeric
