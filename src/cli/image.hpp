// Pixels, and their way into a PNG file.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace symplan::cli {

inline constexpr int kChannels = 3;
using Colour = std::array<std::uint8_t, kChannels>;

class Image {
 public:
  Image(int width, int height, Colour background = {})
      : width_(width),
        height_(height),
        pixels_(static_cast<std::size_t>(width) * height, background) {}

  Colour& operator()(int x, int y) { return pixels_[static_cast<std::size_t>(y) * width_ + x]; }

  void write_png(const std::filesystem::path& path) const;

 private:
  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace symplan::cli
