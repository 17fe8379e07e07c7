#include <symplan/cuda/stencil.hpp>

#include <mutex>
#include <optional>

#include "numeric/cuda/gauge.hpp"
#include "numeric/cuda/relaxation.hpp"
#include "src/cuda/operands.hpp"
#include "src/stencil/checks.hpp"
#include "src/stencil/goal.hpp"

namespace symplan::cuda {

template <Scalar T>
struct JacobiStencil<T>::State {
  using Source = std::optional<Operand<const T>>;
  using Grids = numeric::Grids<T>;

  State(GridShape grid, Stream stream) : shape(grid), queue(stream) {}

  // Calls work(advance), where advance(steps, measures_change) is that of the relaxation.
  template <class Work>
  void relax(Operand<T> u, Source source, std::int64_t most_steps, Work work) {
    const std::scoped_lock lock(mutex);
    queue.require_current();
    checked_grids<T>(shape, u.addresses(),
                     source ? std::optional(source->addresses()) : std::nullopt);
    const MatrixView<T> room = u_staging.bring(queue, u, "u");
    std::optional<GridValues<const T>> source_room;
    if (source) source_room = source_staging.bring(queue, *source, "the source");
    const Grids grids = checked_grids<T>(shape, room, source_room);
    check_sizes(grids, most_steps);

    if (!relaxation && symbolic::has_interior(shape)) relaxation.emplace(queue, shape);
    const auto sources = grids.source.value_or(MatrixView<const T>(nullptr, 0, 0));
    work([&](std::int64_t steps, bool measures_change) {
      return relaxation ? relaxation->advance(grids.u, sources, steps, measures_change) : T{0};
    });
    deliver(queue, room, u);
  }

  // The largest values are checked as a grid of one point. The rest is read only to name a fault.
  void check_sizes(const Grids& grids, std::int64_t steps) {
    u_size.measure_all(queue, grids.u);
    if (grids.source) source_size.measure_all(queue, *grids.source);
    queue.wait();
    T largest_u = u_size.largest(), largest_source = grids.source ? source_size.largest() : 0;
    try {
      check_magnitudes<T>({1, 1}, {{&largest_u, 1, 1}, {{&largest_source, 1, 1}}}, steps);
    } catch (const Error&) {
      std::vector<T> u = download<T>(queue, grids.u), source;
      if (grids.source) source = download(queue, *grids.source);
      const auto given = grids.source ? std::optional<GridValues<const T>>(source) : std::nullopt;
      check_magnitudes(shape, checked_grids<T>(shape, u, given), steps);
      throw;
    }
  }

  void run(Operand<T> u, Source source, std::int64_t steps) {
    check_steps(steps);
    relax(u, source, steps, [&](auto advance) { advance(steps, false); });
  }

  StencilResult solve(Operand<T> u, Source source, const StencilGoal& goal) {
    check_goal(goal);
    StencilResult result;
    relax(u, source, goal.max_steps, [&](auto advance) {
      result = pursue(goal, [&](std::int64_t steps) { return advance(steps, true); });
    });
    return result;
  }

  GridShape shape;
  Queue queue;
  std::mutex mutex;
  numeric::cuda::Gauge<T> u_size, source_size;
  Staging<T> u_staging, source_staging;
  /// Absent until the first call, and if the grid is all border.
  std::optional<numeric::cuda::Relaxation<T>> relaxation;
};

template <Scalar T>
JacobiStencil<T>::JacobiStencil(GridShape shape, ExecutorOptions options, Stream stream)
    : state_(std::make_unique<State>(shape, stream)) {
  check_threads(options.threads);
}

template <Scalar T>
const GridShape& JacobiStencil<T>::shape() const {
  return state_->shape;
}

template <Scalar T>
void JacobiStencil<T>::run(Operand<T> u, std::int64_t steps) {
  state_->run(u, std::nullopt, steps);
}

template <Scalar T>
void JacobiStencil<T>::run(Operand<T> u, Operand<const T> source, std::int64_t steps) {
  state_->run(u, source, steps);
}

template <Scalar T>
StencilResult JacobiStencil<T>::solve(Operand<T> u, const StencilGoal& goal) {
  return state_->solve(u, std::nullopt, goal);
}

template <Scalar T>
StencilResult JacobiStencil<T>::solve(Operand<T> u, Operand<const T> source,
                                      const StencilGoal& goal) {
  return state_->solve(u, source, goal);
}

template class JacobiStencil<double>;
template class JacobiStencil<float>;

}  // namespace symplan::cuda
