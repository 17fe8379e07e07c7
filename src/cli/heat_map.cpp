#include "src/cli/heat_map.hpp"

#include <algorithm>
#include <cmath>

#include "src/cli/image.hpp"

namespace symplan::cli {
namespace {

constexpr std::int64_t kEnlargedPixels = 512;
constexpr std::int64_t kMostPixels = 4096;

// At full saturation and brightness, a channel is full within 60 degrees of its own hue, and fades
// over the next 60.
Colour colour_of(double value) {
  const double hue = (1 - std::clamp(value, 0.0, 1.0)) * 240;
  Colour colour{};
  for (int channel = 0; channel < kChannels; ++channel) {
    const double strength = std::clamp(2 - std::abs(hue - 120 * channel) / 60, 0.0, 1.0);
    colour[channel] = static_cast<std::uint8_t>(std::lround(255 * strength));
  }
  return colour;
}

}  // namespace

void write_heat_map(const std::filesystem::path& path, MatrixView<const double> u) {
  const std::int64_t points = u.rows();
  const auto pixels = static_cast<int>(
      std::clamp(kEnlargedPixels / points * points, std::min(points, kMostPixels), kMostPixels));
  Image image(pixels, pixels);
  for (int x = 0; x < pixels; ++x)
    for (int y = 0; y < pixels; ++y)
      image(x, y) = colour_of(u(y * points / pixels, x * points / pixels));
  image.write_png(path);
}

}  // namespace symplan::cli
