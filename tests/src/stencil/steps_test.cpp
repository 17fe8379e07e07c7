#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "numeric/stencil/relaxation.hpp"
#include "tests/src/api/back_end.hpp"
#include "tests/src/stencil/plain_loop.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/machines.hpp"

namespace symplan::testing {
namespace {

template <class T>
std::vector<T> random_grid(const GridShape& shape, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<T> values(shape.points());
  for (T& value : values) value = static_cast<T>(1e-9 * static_cast<double>(random()) - 1);
  return values;
}

template <class T>
T largest_difference(const std::vector<T>& a, const std::vector<T>& b) {
  T largest = 0;
  for (std::size_t at = 0; at < a.size(); ++at)
    largest = std::max(largest, std::abs(a[at] - b[at]));
  return largest;
}

// Random values, with what the plain loop makes of them.
template <class T>
struct Example {
  GridShape shape;
  std::int64_t steps;
  std::vector<T> start, source, end;
  T change;

  Example(GridShape grid, std::int64_t step_count, bool has_source)
      : shape(grid), steps(step_count), start(random_grid<T>(shape, 1)) {
    if (has_source) source = random_grid<T>(shape, 2);
    const std::vector<T> previous = plain_steps(shape, start, source, steps - 1);
    end = plain_steps(shape, previous, source, 1);
    change = largest_difference(previous, end);
  }

  void check(const std::vector<T>& u, double measured_change) const {
    INFO(shape.nx(), " x ", shape.ny(), " x ", shape.nz(), ", ", steps, " steps, source ",
         !source.empty());
    CHECK(same_bits(u, end));
    CHECK(measured_change == change);
  }

  void check_solve(int threads) const {
    tested::JacobiStencil<T> stencil(shape, {.threads = threads});
    std::vector<T> u = start;
    const StencilGoal goal{.max_steps = steps, .interval = steps};
    check(u, (source.empty() ? stencil.solve(u, goal) : stencil.solve(u, source, goal)).change);
    if (steps > 4) return;
    // In place, a step that is not measured takes its lines in groups.
    u = start;
    source.empty() ? stencil.run(u, steps) : stencil.run(u, source, steps);
    check(u, change);
  }

#ifndef SYMPLAN_TESTS_CUDA
  void check_in_random_order() const {
    numeric::Relaxation<T> relaxation(shape, 0, run_in_random_order);
    std::vector<T> u = start;
    const std::int64_t lines = shape.ny() * shape.nz();
    numeric::Grids<T> grids{{u.data(), shape.nx(), lines}, std::nullopt};
    if (!source.empty()) grids.source.emplace(source.data(), shape.nx(), lines);
    relaxation.begin(grids, steps);
    check(u, relaxation.advance(steps, /*measures_change=*/true));
  }
#endif
};

TEST_CASE_TEMPLATE("every width of line gives the plain loop's bits", T, double, float) {
  std::vector<Example<T>> examples;
  for (int nx = 3; nx < 300; nx += nx < 50 ? 1 : 7) {
    examples.emplace_back(GridShape(nx, 3 + nx % 11), 1 + nx % 13, nx % 2 == 0);
    examples.emplace_back(GridShape(nx, 3 + nx % 4, 3 + nx % 5), 1 + nx % 7, nx % 3 == 0);
    examples.emplace_back(GridShape(nx, 3 + nx % 8), 1, nx % 5 == 0);
  }
  for_each_instruction_set([&] {
    for (const Example<T>& example : examples) example.check_solve(1);
  });
}

TEST_CASE_TEMPLATE("tiles give the plain loop's bits on any threads and in any order", T, double,
                   float) {
  const std::vector<Example<T>> examples{
      {{1501, 93}, 75, false},   {{1203, 70}, 41, true},      {{203, 517}, 150, false},
      {{4507, 47}, 5, true},     {{9, 7001}, 140, true},      {{21, 19}, 700, false},
      {{61, 67, 71}, 13, true},  {{1003, 181, 5}, 15, false}, {{701, 211, 4}, 2, true},
      {{150, 150}, 1100, false}, {{601, 907}, 1, false},      {{67, 71, 73}, 2, false}};
  for_each_instruction_set([&] {
    for (const Example<T>& example : examples) {
      example.check_solve(1);
      with_threads(3, [&] { example.check_solve(3); });
#ifndef SYMPLAN_TESTS_CUDA
      with_threads(16, [&] { example.check_in_random_order(); });
#endif
    }
  });
}

TEST_CASE_TEMPLATE("subnormal values and negative zeros keep their bits", T, double, float) {
  const GridShape shape(170, 12);
  std::vector<T> tiny = random_grid<T>(shape, 1);
  for (T& value : tiny) value *= 64 * std::numeric_limits<T>::denorm_min();
  for (const std::vector<T>& start : {tiny, std::vector<T>(tiny.size(), -T{0})})
    for_each_instruction_set([&] {
      std::vector<T> u = start;
      tested::JacobiStencil<T>(shape).run(u, 9);
      CHECK(same_bits(u, plain_steps<T>(shape, start, {}, 9)));
    });
}

TEST_CASE("views may have strides, and the padding is neither read nor written") {
  for (const GridShape shape : {GridShape(700, 30), GridShape(13, 6, 7)})
    for (const int steps : {1, 20}) {
      const Example<double> example(shape, steps, true);
      // u and the source are blocks of rows of one matrix.
      const std::int64_t nx = shape.nx(), lines = shape.ny() * shape.nz(), stride = 2 * nx + 3;
      const auto padded = [&](const std::vector<double>& u) {
        std::vector<double> both(stride * lines, std::numeric_limits<double>::quiet_NaN());
        for (std::int64_t line = 0; line < lines; ++line) {
          std::copy_n(&u[line * nx], nx, &both[line * stride]);
          std::copy_n(&example.source[line * nx], nx, &both[line * stride + nx + 1]);
        }
        return both;
      };
      std::vector<double> both = padded(example.start);
      tested::JacobiStencil<double>(shape).run(MatrixView(both.data(), nx, lines, stride),
                                               MatrixView(&both[nx + 1], nx, lines, stride),
                                               example.steps);
      CHECK(same_bits(both, padded(example.end)));
    }
}

TEST_CASE("a solve stops at the first tested step that meets the tolerance") {
  const GridShape shape(45, 20);
  const std::vector start = random_grid<double>(shape, 1);
  const auto after = [&](std::int64_t steps) { return plain_steps(shape, start, {}, steps); };
  const auto change_in = [&](std::int64_t step) {
    return largest_difference(after(step - 1), after(step));
  };
  tested::JacobiStencil<double> stencil(shape);
  for (const std::int64_t interval : {1, 7, 64}) {
    std::vector u = start;
    const StencilResult result = stencil.solve(u, {.tolerance = 1e-6, .interval = interval});
    REQUIRE(result);
    CHECK(result.steps % interval == 0);
    CHECK(same_bits(u, after(result.steps)));
    CHECK(result.change == change_in(result.steps));
    CHECK(result.change <= 1e-6);
    CHECK(change_in(result.steps - interval) > 1e-6);
  }

  std::vector u = start;
  const StencilResult result = stencil.solve(u, {.tolerance = 1e-6, .max_steps = 100});
  CHECK(!result);
  CHECK(same_bits(u, after(100)));
  check_mentions(result.message(), {"not converged", "step 100"});
}

TEST_CASE("with h^2 f as the source, the limit solves -laplacian u = f") {
  // The 7-point formula is exact for u = x^2 + y^2 + z^2, where f = -6.
  constexpr int kSide = 9;
  std::vector<double> exact, u;
  for (int k = 0; k < kSide; ++k)
    for (int j = 0; j < kSide; ++j)
      for (int i = 0; i < kSide; ++i) {
        exact.push_back(i * i + j * j + k * k);
        const bool inside = std::min({i, j, k}) > 0 && std::max({i, j, k}) < kSide - 1;
        u.push_back(inside ? 0 : exact.back());
      }
  const std::vector<double> source(u.size(), -6);
  CHECK(
      tested::JacobiStencil<double>({kSide, kSide, kSide}).solve(u, source, {.tolerance = 1e-12}));
  CHECK(largest_difference(u, exact) < 1e-10);
}

#ifndef SYMPLAN_TESTS_CUDA

TEST_CASE("a tiling owns each point once, and has the seams for every halo") {
  using namespace symbolic;
  for (const GridShape shape : {GridShape(8192, 8192), GridShape(1 << 24, 3), GridShape(3, 1 << 24),
                                GridShape(2000, 2000, 2000), GridShape(3, 100000, 30)})
    for (const int workers : {1, 64}) {
      const GridTiling tiling = choose_tiling(shape, {8, 8, true, kDeepestPass, workers});
      Offset owned = 0, halos = 0, rims = 0, end_of_seams = 0;
      for (Index number = 0; number < tiling.tiles(); ++number) {
        const GridTile tile = tiling.tile(number);
        owned += volume(tile.own);
        for (const TileSide& side : tile.sides()) {
          halos += volume(side.halo) - volume(common(side.halo, side.seam));
          rims += volume(side.rim);
          end_of_seams = std::max(end_of_seams, side.start + volume(side.seam));
        }
      }
      CHECK(owned == shape.points());
      CHECK(halos == 0);
      CHECK(rims == tiling.seam_points());
      CHECK(end_of_seams == tiling.seam_points());
      CHECK(tiling.rings.slots <= kMostSlots);
    }
}

TEST_CASE("after the first call, the stencil allocates nothing") {
  const GridShape shape(700, 300);
  std::vector u = random_grid<double>(shape, 1);
  const std::vector source = u;
  for (const int threads : {1, 0}) {
    JacobiStencil<double> stencil(shape, {.threads = threads});
    stencil.run(u, 1);
    const std::size_t after_first = allocations();
    stencil.run(u, 40);
    stencil.run(u, source, 2);
    const StencilResult result = stencil.solve(u, source, {.max_steps = 30});
    CHECK(allocations() == after_first);
    CHECK(result.steps == 30);
  }
}

#endif

}  // namespace
}  // namespace symplan::testing
