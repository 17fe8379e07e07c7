#include "src/cli/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "src/cli/image.hpp"

namespace symplan::cli {
namespace {

constexpr Colour kMarginColour{225, 225, 225};
constexpr Colour kPaper{255, 255, 255};
constexpr Colour kMatrixInk{15, 60, 140};
constexpr Colour kFactorInk{170, 30, 20};
constexpr std::int64_t kPanelPixels = 640;
constexpr int kMarginPixels = 16;

// A pattern on a grid of square cells: several entries to a cell, or several pixels to an entry.
class Panel {
 public:
  Panel(std::int64_t rows, std::int64_t columns, Colour ink)
      : longest_(std::max({rows, columns, std::int64_t{1}})),
        cells_on_longest_(std::min(longest_, kPanelPixels)),
        cell_pixels_(kPanelPixels / cells_on_longest_),
        cells_down_(cell_of(std::max<std::int64_t>(rows - 1, 0)) + 1),
        cells_across_(cell_of(std::max<std::int64_t>(columns - 1, 0)) + 1),
        counts_(cells_down_ * cells_across_),
        ink_(ink) {}

  int width() const { return static_cast<int>(cells_across_ * cell_pixels_); }
  int height() const { return static_cast<int>(cells_down_ * cell_pixels_); }

  void mark(std::int32_t row, std::int32_t column) {
    fullest_ = std::max(fullest_, ++counts_[cell_of(row) + cell_of(column) * cells_down_]);
  }

  // Fuller cells are darker, on a logarithmic scale on which a lone entry still shows.
  Colour pixel(int x, int y) const {
    constexpr double kFaintest = 0.35;
    const std::int64_t count = counts_[y / cell_pixels_ + x / cell_pixels_ * cells_down_];
    if (count == 0) return kPaper;
    const double strength = std::lerp(kFaintest, 1.0, std::log1p(count) / std::log1p(fullest_));
    Colour colour{};
    for (int channel = 0; channel < kChannels; ++channel)
      colour[channel] = static_cast<std::uint8_t>(
          std::lround(kPaper[channel] + strength * (ink_[channel] - kPaper[channel])));
    return colour;
  }

 private:
  std::int64_t cell_of(std::int64_t index) const { return index * cells_on_longest_ / longest_; }

  std::int64_t longest_, cells_on_longest_, cell_pixels_, cells_down_, cells_across_;
  std::vector<std::int64_t> counts_;
  std::int64_t fullest_ = 0;
  Colour ink_;
};

Panel matrix_panel(const Pattern& a) {
  Panel panel(a.rows(), a.columns(), kMatrixInk);
  a.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t /*entry*/) {
    panel.mark(row, column);
  });
  return panel;
}

Panel factor_panel(const CholeskyPlan& plan) {
  Panel panel(plan.size(), plan.size(), kFactorInk);
  plan.for_each_factor_column([&](std::int32_t column, std::span<const std::int32_t> rows) {
    for (const std::int32_t row : rows) panel.mark(row, column);
  });
  return panel;
}

// The panels all have one size.
Image side_by_side(const std::vector<Panel>& panels) {
  const int pitch = panels.front().width() + kMarginPixels;
  const int width = kMarginPixels + pitch * static_cast<int>(panels.size());
  const int height = panels.front().height() + 2 * kMarginPixels;
  Image image(width, height, kMarginColour);
  int left = kMarginPixels;
  for (const Panel& panel : panels) {
    for (int y = 0; y < panel.height(); ++y)
      for (int x = 0; x < panel.width(); ++x)
        image(left + x, kMarginPixels + y) = panel.pixel(x, y);
    left += pitch;
  }
  return image;
}

}  // namespace

void write_picture(const std::filesystem::path& path, const Pattern& a,
                   const std::optional<CholeskyPlan>& plan) {
  std::vector<Panel> panels{matrix_panel(a)};
  if (plan) panels.push_back(factor_panel(*plan));
  side_by_side(panels).write_png(path);
}

}  // namespace symplan::cli
