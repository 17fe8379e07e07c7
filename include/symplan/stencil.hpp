// Jacobi's method on 2-D and 3-D grids with a fixed border.
#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>

#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>

namespace symplan {

/// The points along each axis, border included. Point (i, j, k) is value i + nx (j + ny k).
class GridShape {
 public:
  static constexpr std::int64_t kLongestSide = std::int64_t{1} << 24;
  static constexpr std::int64_t kMostPoints = std::int64_t{1} << 34;

  /// Both throw for a negative side, and past the limits above.
  GridShape(std::int64_t nx, std::int64_t ny);
  GridShape(std::int64_t nx, std::int64_t ny, std::int64_t nz);

  int dimensions() const { return dimensions_; }
  std::int64_t nx() const { return nx_; }
  std::int64_t ny() const { return ny_; }
  /// 1 in two dimensions.
  std::int64_t nz() const { return nz_; }
  std::int64_t points() const { return nx_ * ny_ * nz_; }

 private:
  int dimensions_;
  std::int64_t nx_, ny_, nz_;
};

/// Refers to a value for each point of a grid: a contiguous range of them all, or a MatrixView of
/// nx rows and ny nz columns, which may have a stride.
template <class T>
class GridValues {
 public:
  template <std::convertible_to<std::span<T>> Range>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a GridValues is not a range.
  GridValues(Range&& values) : view_(std::data(values), std::ssize(values), 1) {}

  template <std::convertible_to<MatrixView<T>> View>
  GridValues(View view) : view_(view) {}

  MatrixView<T> view() const { return view_; }

 private:
  MatrixView<T> view_;
};

struct StencilGoal {
  /// Met once a step changes no point by more than this. With 0, it must change nothing.
  double tolerance = 0;
  std::int64_t max_steps = 1'000'000;
  /// The steps that are tested: every multiple of this, and step `max_steps`.
  std::int64_t interval = 64;
};

struct [[nodiscard]] StencilResult {
  bool converged = false;
  std::int64_t steps = 0;
  /// The largest change of a point in the last step.
  double change = 0;

  /// True on success.
  explicit operator bool() const { return converged; }
  std::string message() const;
};

/// A step replaces every point inside the border, from the old values of its neighbours, by
///
///     0.25  *  (((west + east) + (south + north)) + source)                       in 2-D,
///     T(1) / 6 * ((((west + east) + (south + north)) + (below + above)) + source)   in 3-D,
///
/// where the pairs lie along x, y and z, and each operation is rounded to T. So the results have
/// the bits of a plain loop over two buffers, on any processor and any number of threads.
///
/// Each call throws, with u unchanged, if a size is wrong, if u and the source overlap, or if a
/// value is not finite or so large that the steps could overflow. An object serves one call at a
/// time, and allocates nothing after the first.
template <Scalar T = double>
class JacobiStencil {
 public:
  explicit JacobiStencil(GridShape shape, ExecutorOptions options = {});

  const GridShape& shape() const;

  /// Takes so many steps, in place.
  void run(GridValues<T> u, std::int64_t steps);
  void run(GridValues<T> u, GridValues<const T> source, std::int64_t steps);

  /// Takes steps until the goal is met or they run out. Either way, u holds the last one.
  StencilResult solve(GridValues<T> u, const StencilGoal& goal);
  StencilResult solve(GridValues<T> u, GridValues<const T> source, const StencilGoal& goal);

 private:
  struct State;
  detail::Owned<State> state_;
};

extern template class JacobiStencil<double>;
extern template class JacobiStencil<float>;

}  // namespace symplan
