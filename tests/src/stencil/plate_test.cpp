#include <array>
#include <memory>
#include <numbers>

#include <stb/stb_image.h>

#include "tests/src/cli/results.hpp"
#include "tests/src/stencil/plain_loop.hpp"

namespace symplan::testing {
namespace {

std::vector<double> plate_after(int n, std::int64_t steps) {
  using std::numbers::pi;
  std::vector<double> u(n * n);
  for (int i = 0; i < n; ++i) {
    u[i] = std::sin(pi * i / n);
    u[i + (n - 1) * n] = u[i] * std::exp(-pi);
  }
  return plain_steps({n, n}, u, {}, steps);
}

TEST_CASE_FIXTURE(Shell, "jacobi writes the plain loop's plate") {
  check_has(output_of("symplan jacobi -o u.mtx --json"), {{"size", 64}, {"steps", 1941}});
  CHECK(read_dense_matrix_market(path() / "u.mtx").values == plate_after(64, 1941));
  for (const int steps : {0, 30}) {
    const Outcome piped =
        run("symplan jacobi --size 37 --threads 1 -o - --steps " + std::to_string(steps));
    CHECK(parse_dense(piped.out).values == plate_after(37, steps));
    check_mentions(piped.err, {"steps", "solve time"});
  }
}

TEST_CASE_FIXTURE(Shell, "jacobi meets a tolerance, or fails and writes nothing") {
  const Json report =
      Json::parse(output_of("symplan jacobi --size 20 --tolerance 1e-9 -o u.mtx --json"));
  CHECK(report.at("last_change") <= 1e-9);
  CHECK(read_dense_matrix_market(path() / "u.mtx").values == plate_after(20, report.at("steps")));
  check_fails("symplan jacobi --tolerance 1e-9 --steps 10 -o v.mtx", 1, {"not converged"});
  CHECK(!std::filesystem::exists(path() / "v.mtx"));
}

TEST_CASE_FIXTURE(Shell, "the heat map runs from red on the left to blue") {
  output_of("symplan jacobi --size 6 --steps 0 --picture u.png");
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load((path() / "u.png").c_str(), &width, &height, nullptr, STBI_rgb), stbi_image_free);
  constexpr int kScale = 512 / 6;
  REQUIRE(width == 6 * kScale);
  REQUIRE(height == width);
  const auto colour_of = [&](int i, int j) {
    const stbi_uc* rgb = pixels.get() + std::ptrdiff_t{STBI_rgb} * kScale * (i * width + j);
    return std::array<int, 3>{rgb[0], rgb[1], rgb[2]};
  };
  CHECK(colour_of(3, 0) == std::array{255, 0, 0});    // 1
  CHECK(colour_of(2, 0) == std::array{255, 137, 0});  // sin(60 degrees)
  CHECK(colour_of(1, 0) == std::array{0, 255, 0});    // 1/2
  CHECK(colour_of(3, 5) == std::array{0, 44, 255});   // exp(-pi)
  CHECK(colour_of(3, 3) == std::array{0, 0, 255});
}

TEST_CASE_FIXTURE(Shell, "jacobi refuses bad usage") {
  check_fails("symplan jacobi --size 0", 2, {"--size"});
  check_fails("symplan jacobi --size 32769", 2, {"--size", "32768"});
  check_fails("symplan jacobi --steps -1", 2, {"--steps"});
  check_fails("symplan jacobi --tolerance nan", 2, {"--tolerance"});
  check_fails("symplan jacobi --tolerance 1 --steps 0", 2, {"--tolerance"});
  check_fails("symplan jacobi -o ./u --picture u", 2, {"different files"});
  check_fails("symplan jacobi --picture missing/u.png", 1, {"missing/u.png"});
}

}  // namespace
}  // namespace symplan::testing
