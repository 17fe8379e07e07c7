#include <locale>
#include <optional>
#include <sstream>

#include <symplan/stencil.hpp>

#include "numeric/stencil/relaxation.hpp"
#include "src/checks.hpp"
#include "src/stencil/checks.hpp"
#include "src/stencil/goal.hpp"

namespace symplan {

GridShape::GridShape(std::int64_t nx, std::int64_t ny) : dimensions_(2), nx_(nx), ny_(ny), nz_(1) {
  check_sides(dimensions_, nx_, ny_, nz_);
}

GridShape::GridShape(std::int64_t nx, std::int64_t ny, std::int64_t nz)
    : dimensions_(3), nx_(nx), ny_(ny), nz_(nz) {
  check_sides(dimensions_, nx_, ny_, nz_);
}

std::string StencilResult::message() const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << (converged ? "converged" : "not converged") << ": the largest change in step " << steps
       << " was " << change;
  return text.str();
}

template <Scalar T>
struct JacobiStencil<T>::State {
  using Source = std::optional<GridValues<const T>>;

  GridShape shape;
  /// Absent if the grid is all border.
  std::optional<numeric::Relaxation<T>> relaxation;

  State(GridShape grid, int threads) : shape(grid) {
    check_threads(threads);
    if (symbolic::has_interior(shape)) relaxation.emplace(shape, threads);
  }

  void begin(GridValues<T> u, Source source, std::int64_t steps, std::int64_t at_a_time) {
    const numeric::Grids<T> grids = checked_grids(shape, u, source);
    if (relaxation)
      check_magnitudes(shape, grids, relaxation->begin(grids, at_a_time), steps);
    else
      check_magnitudes(shape, grids, steps);
  }

  void run(GridValues<T> u, Source source, std::int64_t steps) {
    check_steps(steps);
    begin(u, source, steps, steps);
    if (relaxation) relaxation->advance(steps, /*measures_change=*/false);
  }

  StencilResult solve(GridValues<T> u, Source source, const StencilGoal& goal) {
    check_goal(goal);
    begin(u, source, goal.max_steps, std::min(goal.interval, goal.max_steps));
    return pursue(goal, [&](std::int64_t steps) {
      return relaxation ? relaxation->advance(steps, /*measures_change=*/true) : T{0};
    });
  }
};

template <Scalar T>
JacobiStencil<T>::JacobiStencil(GridShape shape, ExecutorOptions options)
    : state_(std::make_unique<State>(shape, options.threads)) {}

template <Scalar T>
const GridShape& JacobiStencil<T>::shape() const {
  return state_->shape;
}

template <Scalar T>
void JacobiStencil<T>::run(GridValues<T> u, std::int64_t steps) {
  state_->run(u, std::nullopt, steps);
}

template <Scalar T>
void JacobiStencil<T>::run(GridValues<T> u, GridValues<const T> source, std::int64_t steps) {
  state_->run(u, source, steps);
}

template <Scalar T>
StencilResult JacobiStencil<T>::solve(GridValues<T> u, const StencilGoal& goal) {
  return state_->solve(u, std::nullopt, goal);
}

template <Scalar T>
StencilResult JacobiStencil<T>::solve(GridValues<T> u, GridValues<const T> source,
                                      const StencilGoal& goal) {
  return state_->solve(u, source, goal);
}

template class JacobiStencil<double>;
template class JacobiStencil<float>;

}  // namespace symplan
