#include <limits>
#include <utility>

#include <symplan/stencil.hpp>

#include "tests/src/api/back_end.hpp"
#include "tests/support/checks.hpp"

namespace symplan::testing {
namespace {

TEST_CASE("a shape is within the limits") {
  check_error([] { return GridShape(-1, 5); }, {"wrong size", "-1 x 5"});
  check_error([] { return GridShape(3, (1 << 24) + 1); }, {"too large", "16777216"});
  check_error([] { return GridShape(1 << 24, 1 << 24, 1 << 24); }, {"too large", "17179869184"});
  check_error([] { return tested::JacobiStencil<double>({5, 5}, {.threads = -1}); }, {"threads"});
  CHECK(tested::JacobiStencil<float>({1 << 17, 1 << 17}).shape().points() ==
        GridShape::kMostPoints);
}

TEST_CASE("a grid that is all border is checked, and stays as it is") {
  for (const GridShape shape : {GridShape(0, 0), GridShape(1, 1), GridShape(2, 9), GridShape(9, 1),
                                GridShape(5, 5, 1), GridShape(5, 2, 5)}) {
    std::vector<double> u(shape.points(), 1);
    const std::vector source = u;
    tested::JacobiStencil<double> stencil(shape);
    stencil.run(u, source, 3);
    CHECK(stencil.solve(u, source, {}));
    CHECK(u == source);
    if (u.empty()) continue;
    u[0] = std::numeric_limits<double>::infinity();
    check_error([&] { stencil.run(u, 1); }, {"not finite"});
  }
}

TEST_CASE("wrong sizes, overlap and bad counts are refused") {
  tested::JacobiStencil<double> stencil({4, 6});
  std::vector<double> u(24), longer(30), none;
  check_error([&] { stencil.run(longer, 1); }, {"wrong size", "30 values in u", "24"});
  check_error([&] { stencil.run(u, none, 1); }, {"wrong size", "0 values in the source"});
  check_error([&] { stencil.run(MatrixView(u.data(), 6, 4), 1); }, {"6 rows in u", "4"});
  check_error([&] { stencil.run(MatrixView(u.data(), 4, 5), 1); }, {"5 columns in u", "6"});
  check_error([&] { stencil.run(u, u, 1); }, {"overlap"});
  check_error([&] { stencil.run(std::span(longer).first(24), std::span(longer).last(24), 1); },
              {"overlap"});
  check_error([&] { stencil.run(u, -1); }, {"steps is -1"});
  check_error([&] { return stencil.solve(u, {.tolerance = -1}); }, {"tolerance"});
  check_error([&] { return stencil.solve(u, {.tolerance = std::nan("")}); }, {"tolerance"});
  check_error([&] { return stencil.solve(u, {.max_steps = 0}); }, {"max_steps is 0"});
  check_error([&] { return stencil.solve(u, {.interval = 0}); }, {"interval is 0"});

  const tested::JacobiStencil<double> heir = std::move(stencil);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  check_error([&] { stencil.run(u, 1); }, {"moved away"});
}

TEST_CASE_TEMPLATE("a bad value is named, and u stays as it was", T, double, float) {
  using Limits = std::numeric_limits<T>;
  struct Spot {
    GridShape shape;
    std::int64_t at;
    const char* name;
  };
  for (const Spot& spot : {Spot{{3, 3}, 0, "(1,1)"}, Spot{{1500, 40}, 1500 * 39 - 1, "(1500,39)"},
                           Spot{{9, 5, 4}, 6 + 9 * (1 + 5 * 2), "(7,2,3)"}})
    for (const T bad : {Limits::quiet_NaN(), -Limits::infinity(), Limits::max() / 2}) {
      const char* const cause = std::isfinite(bad) ? "too large" : "not finite";
      std::vector<T> good(spot.shape.points(), 1), spoilt = good;
      spoilt[spot.at] = bad;
      tested::JacobiStencil<T> stencil(spot.shape);

      std::vector<T> u = spoilt;
      check_error([&] { stencil.run(u, 50); }, {"u is", cause, spot.name});
      CHECK(same_bits(u, spoilt));
      u = good;
      check_error([&] { return stencil.solve(u, spoilt, {}); }, {"source is", cause, spot.name});
      stencil.run(u, good, 0);
      CHECK(same_bits(u, good));
    }
}

TEST_CASE("a NaN is found wherever it lies") {
  std::vector<double> u(41 * 7, 1);
  tested::JacobiStencil<double> stencil({41, 7});
  for (double& value : u) {
    value = std::nan("");
    check_error([&] { stencil.run(u, 1); }, {"not finite"});
    value = 1;
  }
}

TEST_CASE("the largest values that are accepted do not overflow") {
  constexpr float kLimit = std::numeric_limits<float>::max() / 32;
  constexpr int kSteps = 64;
  std::vector<float> u(12 * 12 * 12, kLimit);
  const std::vector<float> source(u.size(), kLimit / kSteps);
  tested::JacobiStencil<float> stencil({12, 12, 12});
  check_error([&] { stencil.run(u, source, kSteps + 1); }, {"source is too large"});
  stencil.run(u, source, kSteps);
  CHECK(std::ranges::all_of(u, [](float value) { return std::isfinite(value); }));
}

}  // namespace
}  // namespace symplan::testing
