#include "symbolic/stencil/grid_tiling.hpp"

namespace symplan::symbolic {
namespace {

// The pieces at the ends have only one halo, so they own more.
Range piece_of(const GridTiling& tiling, Axis axis, Index piece) {
  const Index side = tiling.grid[axis].end, pieces = tiling.pieces[axis];
  const auto cut = [&](Index k) {
    return tiling.depth + static_cast<Index>(Offset{side - 2 * tiling.depth} * k / pieces);
  };
  return {piece == 0 ? 0 : cut(piece), piece + 1 == pieces ? side : cut(piece + 1)};
}

Box with_range(Box box, Axis axis, Range range) {
  box[axis] = range;
  return box;
}

Offset points_in_one_seam(const GridTiling& tiling, Axis axis) {
  return volume(with_range(tiling.grid, axis, {0, 2 * tiling.depth}));
}

std::array<Index, 3> place_of(const GridTiling& tiling, Index tile) {
  const auto& pieces = tiling.pieces;
  return {tile % pieces[kX], tile / pieces[kX] % pieces[kY], tile / pieces[kX] / pieces[kY]};
}

}  // namespace

GridTile GridTiling::tile(Index number) const {
  const std::array place = place_of(*this, number);
  GridTile tile;
  for (const Axis axis : kAxes) {
    tile.own[axis] = piece_of(*this, axis, place[axis]);
    tile.outer[axis] = common(grown(tile.own[axis], depth), grid[axis]);
  }

  Offset first_seam = 0;
  for (const Axis axis : kAxes) {
    const Offset points = points_in_one_seam(*this, axis);
    const auto add_side = [&](Index seam, Index cut, Range halo) {
      const Box near = with_range(grid, axis, {cut - depth, cut + depth});
      tile.all_sides[tile.side_count++] = {near, first_seam + seam * points,
                                           with_range(tile.outer, axis, halo),
                                           common(tile.own, near)};
    };
    const Range own = tile.own[axis], outer = tile.outer[axis];
    if (place[axis] > 0) add_side(place[axis] - 1, own.begin, {outer.begin, own.begin});
    if (place[axis] + 1 < pieces[axis]) add_side(place[axis], own.end, {own.end, outer.end});
    first_seam += (pieces[axis] - 1) * points;
  }
  return tile;
}

Offset GridTiling::seam_points() const {
  Offset points = 0;
  for (const Axis axis : kAxes) points += (pieces[axis] - 1) * points_in_one_seam(*this, axis);
  return points;
}

// A tile's neighbours fill the seams that it will read, and read those that it will overwrite.
Schedule schedule_passes(const GridTiling& tiling, double cycles_per_tile) {
  const Index tiles = tiling.tiles(), tasks = tiling.passes * tiles;
  const auto& pieces = tiling.pieces;
  std::vector<Edge> edges;
  for (Index task = tiles; task < tasks; ++task) {
    const std::array place = place_of(tiling, task % tiles);
    const auto around = [&](Axis axis) {
      return common({place[axis] - 1, place[axis] + 2}, Range{0, pieces[axis]});
    };
    const Index previous_pass = task - task % tiles - tiles;
    for (Index z = around(kZ).begin; z < around(kZ).end; ++z)
      for (Index y = around(kY).begin; y < around(kY).end; ++y)
        for (Index x = around(kX).begin; x < around(kX).end; ++x)
          edges.push_back({previous_pass + x + pieces[kX] * (y + pieces[kY] * z), task});
  }
  return make_schedule(std::vector(tasks, static_cast<float>(cycles_per_tile)), edges);
}

}  // namespace symplan::symbolic
