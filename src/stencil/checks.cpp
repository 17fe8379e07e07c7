#include "src/stencil/checks.hpp"

#include <cmath>
#include <limits>
#include <string>

#include "src/checks.hpp"

namespace symplan {
namespace {

using std::to_string;

template <class T>
MatrixView<T> by_lines(const GridShape& shape, MatrixView<T> view, bool is_source) {
  const std::int64_t lines = shape.ny() * shape.nz();
  if (view.columns() == 1) {
    check_size(is_source ? "values in the source" : "values in u", view.rows(), shape.points());
    return {view.data(), shape.nx(), lines};
  }
  check_size(is_source ? "rows in the source" : "rows in u", view.rows(), shape.nx());
  check_size(is_source ? "columns in the source" : "columns in u", view.columns(), lines);
  return view;
}

std::string point_name(const GridShape& shape, std::int64_t x, std::int64_t line) {
  std::string name = place_name(x, line % shape.ny());
  if (shape.dimensions() == 3) name.insert(name.size() - 1, ',' + to_string(line / shape.ny() + 1));
  return name;
}

// A step adds at most a quarter of the source to the largest value, and sums six such values.
template <class T>
constexpr T kLargestValue = std::numeric_limits<T>::max() / 32;

template <class T>
T largest_source(std::int64_t steps) {
  return kLargestValue<T> / static_cast<T>(std::max<std::int64_t>(steps, 1));
}

template <class T>
void check_below(T limit, const GridShape& shape, MatrixView<const T> values, const char* name) {
  for (std::int64_t line = 0; line < values.columns(); ++line)
    for (std::int64_t x = 0; x < values.rows(); ++x) {
      if (std::abs(values(x, line)) <= limit) continue;
      const std::string place = point_name(shape, x, line);
      if (!std::isfinite(values(x, line))) throw NotFinite(name + (" is not finite at " + place));
      throw Error(name + (" is too large at " + place) + ": the steps could overflow");
    }
}

}  // namespace

void check_sides(int dimensions, std::int64_t nx, std::int64_t ny, std::int64_t nz) {
  const auto grid = [&] {
    return "a grid of " + to_string(nx) + " x " + to_string(ny) +
           (dimensions == 3 ? " x " + to_string(nz) : "");
  };
  if (std::min({nx, ny, nz}) < 0) throw Error("wrong size: " + grid());
  if (std::max({nx, ny, nz}) > GridShape::kLongestSide)
    throw Error("too large: " + grid() + " has a side above the limit of " +
                to_string(GridShape::kLongestSide));
  if (nz > 0 && nx * ny > GridShape::kMostPoints / nz)
    throw Error("too large: " + grid() + " has more points than the limit of " +
                to_string(GridShape::kMostPoints));
}

void check_steps(std::int64_t steps) {
  if (steps < 0) throw Error("steps is " + to_string(steps) + ", but must be 0 or more");
}

void check_goal(const StencilGoal& goal) {
  if (!std::isfinite(goal.tolerance) || goal.tolerance < 0)
    throw Error("tolerance must be finite, and 0 or more");
  if (goal.max_steps < 1)
    throw Error("max_steps is " + to_string(goal.max_steps) + ", but must be 1 or more");
  if (goal.interval < 1)
    throw Error("interval is " + to_string(goal.interval) + ", but must be 1 or more");
}

template <class T>
numeric::Grids<T> checked_grids(const GridShape& shape, GridValues<T> u,
                                std::optional<GridValues<const T>> source) {
  numeric::Grids<T> grids{by_lines(shape, u.view(), false), std::nullopt};
  if (!source) return grids;
  grids.source = by_lines(shape, source->view(), true);
  if (overlap<T>(u.view(), source->view())) throw Error("u and the source overlap");
  return grids;
}

template <class T>
void check_magnitudes(const GridShape& shape, const numeric::Grids<T>& grids, std::int64_t steps) {
  if (shape.points() == 0) return;
  check_below<T>(kLargestValue<T>, shape, grids.u, "u");
  if (grids.source) check_below(largest_source<T>(steps), shape, *grids.source, "the source");
}

template <class T>
void check_magnitudes(const GridShape& shape, const numeric::Grids<T>& grids,
                      const numeric::Extremes<T>& largest, std::int64_t steps) {
  if (largest.u > kLargestValue<T> || largest.source > largest_source<T>(steps))
    check_magnitudes(shape, grids, steps);
}

template numeric::Grids<double> checked_grids(const GridShape&, GridValues<double>,
                                              std::optional<GridValues<const double>>);
template numeric::Grids<float> checked_grids(const GridShape&, GridValues<float>,
                                             std::optional<GridValues<const float>>);
template void check_magnitudes(const GridShape&, const numeric::Grids<double>&, std::int64_t);
template void check_magnitudes(const GridShape&, const numeric::Grids<float>&, std::int64_t);
template void check_magnitudes(const GridShape&, const numeric::Grids<double>&,
                               const numeric::Extremes<double>&, std::int64_t);
template void check_magnitudes(const GridShape&, const numeric::Grids<float>&,
                               const numeric::Extremes<float>&, std::int64_t);

}  // namespace symplan
