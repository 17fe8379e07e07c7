// Boxes of grid points.
//
// A line runs along x, and a slab is all the lines at one z. A 2-D grid is one line deep in y, so
// that its second axis is z here and a slab is a single line.
#pragma once

#include <algorithm>
#include <array>

#include <symplan/stencil.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

enum Axis { kX, kY, kZ };
inline constexpr std::array kAxes{kX, kY, kZ};

using Box = std::array<Range, 3>;

constexpr Range common(Range a, Range b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

constexpr Box common(const Box& a, const Box& b) {
  return {common(a[kX], b[kX]), common(a[kY], b[kY]), common(a[kZ], b[kZ])};
}

constexpr Range grown(Range range, Index margin) {
  return {range.begin - margin, range.end + margin};
}

constexpr Range shifted(Range range, Index by) { return {range.begin + by, range.end + by}; }

constexpr Offset volume(const Box& box) {
  return Offset{box[kX].size()} * box[kY].size() * box[kZ].size();
}

inline Box whole_grid(const GridShape& shape) {
  const auto side = [](std::int64_t points) { return Range{0, static_cast<Index>(points)}; };
  if (shape.dimensions() == 2) return {side(shape.nx()), side(1), side(shape.ny())};
  return {side(shape.nx()), side(shape.ny()), side(shape.nz())};
}

/// The points that a step changes.
inline Box interior_of(const GridShape& shape) {
  const Box grid = whole_grid(shape);
  return {grown(grid[kX], -1), grown(grid[kY], 2 - shape.dimensions()), grown(grid[kZ], -1)};
}

inline bool has_interior(const GridShape& shape) {
  return std::ranges::none_of(interior_of(shape), &Range::empty);
}

}  // namespace symplan::symbolic
