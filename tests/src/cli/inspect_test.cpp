#include <memory>

#include <stb/stb_image.h>

#include "tests/src/cli/results.hpp"

namespace symplan::testing {
namespace {

// The hub comes first, so the natural ordering fills all of L.
std::string arrow_text() {
  return market_text("coordinate pattern symmetric", "3 3 5\n1 1\n2 1\n3 1\n2 2\n3 3\n");
}

// The picture sampled on a grid, as b for blue, r for red and . for neither.
std::string sketch_of(const std::filesystem::path& png, int down, int across) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(png.c_str(), &width, &height, nullptr, STBI_rgb), stbi_image_free);
  REQUIRE(pixels != nullptr);
  std::string sketch;
  for (int y = height / down / 2; y < height; y += height / down) {
    for (int x = width / across / 2; x < width; x += width / across) {
      const stbi_uc* rgb = pixels.get() + std::ptrdiff_t{STBI_rgb} * (y * width + x);
      if (rgb[0] == rgb[2])
        sketch += '.';
      else
        sketch += rgb[0] > rgb[2] ? 'r' : 'b';
    }
    sketch += '\n';
  }
  return sketch;
}

TEST_CASE_FIXTURE(Shell, "a symmetric pattern has a plan") {
  write("a.mtx", arrow_text());
  check_has(output_of("symplan inspect a.mtx --json --ordering natural"),
            {{"rows", 3},
             {"columns", 3},
             {"entries", 7},
             {"symmetric_values", true},
             {"ordering", "natural"},
             {"factor_entries", 6},
             {"flops", 14},
             {"levels", 3}});
  check_has(output_of("symplan inspect p/unsymmetric.mtx p/full_general.b.mtx --json"),
            {{"symmetric_pattern", true}, {"symmetric_values", false}, {"rhs_entries", 5}});
  check_has(output_of("symplan inspect p/empty.mtx --json --picture a.png"),
            {{"rows", 0}, {"factor_entries", 0}, {"levels", 0}});
}

TEST_CASE_FIXTURE(Shell, "any other matrix is described without a plan") {
  write("wide.mtx", market_text("coordinate real general", "2 4 3\n1 1 0\n2 1 inf\n1 4 1\n"));
  check_has(output_of("symplan inspect - --json <wide.mtx"),
            {{"diagonal_entries", 1},
             {"stored_zeros", 1},
             {"not_finite_entries", 1},
             {"lower_bandwidth", 1},
             {"upper_bandwidth", 3},
             {"no_plan", "the matrix is not square"}});
  check_mentions(output_of("symplan inspect p/tri_reach.mtx"), {"pattern is not symmetric"});
}

TEST_CASE_FIXTURE(Shell, "a name that is not UTF-8 stays text") {
  write("caf\xE9.mtx", arrow_text());
  check_has(output_of("symplan inspect caf*.mtx --json"),
            {{"matrix", "caf\uFFFD.mtx"}, {"rows", 3}});
}

TEST_CASE_FIXTURE(Shell, "the picture shows A, and L if there is one") {
  write("a.mtx", arrow_text());
  output_of("symplan inspect a.mtx --ordering natural --picture a.png");
  CHECK(sketch_of(path() / "a.png", 3, 6) == "bbbr..\nbb.rr.\nb.brrr\n");

  write("wide.mtx", market_text("coordinate pattern general", "2 3 2\n2 1\n1 3\n"));
  output_of("symplan inspect wide.mtx --picture wide.png");
  CHECK(sketch_of(path() / "wide.png", 2, 3) == "..b\nb..\n");
}

}  // namespace
}  // namespace symplan::testing
