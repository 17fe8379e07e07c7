// Cuts a grid into tiles that can each take several Jacobi steps alone.
//
// In one pass, a tile reads its own points and a halo `depth` points wide, takes up to `depth`
// steps, and writes its own points back in place. Its neighbours do the same meanwhile, so it takes
// the halo from seams: copies of the points near each cut, which the previous pass left.
#pragma once

#include <span>

#include "symbolic/schedule.hpp"
#include "symbolic/stencil/box.hpp"

namespace symplan::symbolic {

inline constexpr Index kDeepestPass = 128;
/// The most slabs that a tile holds at once.
inline constexpr Index kMostSlots = 512;

/// In 2-D, lines of fewer vectors are neither folded nor stepped along their length.
inline constexpr int kWideLineVectors = 10;

/// The slabs whose lines are stepped together, so that they share their loads.
constexpr int slabs_in_group(int dimensions) { return dimensions == 2 ? 4 : 3; }

/// What a tiling is made for. None of it can change a result.
struct StencilWork {
  int scalar_bytes;
  int lanes;
  bool has_source;
  /// The deepest pass that is of use, up to kDeepestPass.
  Index most_steps;
  int workers = 1;
};

/// Where a tile meets a cut.
struct TileSide {
  /// The seam's points, which are stored in the grid's order from `start`.
  Box seam;
  Offset start;
  /// The tile takes its `halo` from the seam, and gives its `rim` to it.
  Box halo, rim;
};

struct GridTile {
  /// Every point, of the border too, is owned by one tile. `outer` adds the halo.
  Box own, outer;
  std::array<TileSide, 6> all_sides;
  std::size_t side_count = 0;

  std::span<const TileSide> sides() const { return {all_sides.data(), side_count}; }
};

/// A worker's scratch: a ring of slabs for the even steps, one for the odd steps, and one for the
/// source. Sizes count scalars.
struct Rings {
  /// Lane l of a line's vector v holds its point l * vectors + v, so that a point's neighbours
  /// along x are whole vectors. Otherwise the points are in order.
  bool is_folded;
  /// A tile is whole slabs, and takes its one step where it lies. Only the old values of the last
  /// slab are kept, in the first ring.
  bool is_in_place;
  /// A tile is swept along z, so many slabs at a time, with each step one slab behind the last.
  Index wave;
  Index slots;
  Index line_pitch, slab_pitch, ring_pitch;
  /// Three rings, and two lines in which to fold and unfold.
  Offset size() const { return 3 * Offset{ring_pitch} + 2 * line_pitch; }
};

/// Folding transposes squares of vectors, so a folded line holds at least one.
constexpr Index folded_vectors(Index points, int lanes) {
  return std::max(divide_up(points, lanes), lanes);
}

struct GridTiling {
  int dimensions;
  Box grid, interior;
  Index depth;
  std::array<Index, 3> pieces;
  Rings rings;
  /// So many passes of full depth, one after the other, with a task for each tile. A task waits
  /// only for the tiles around it, and is numbered pass * tiles() + tile.
  Index passes;
  Schedule schedule;

  Index tiles() const { return pieces[kX] * pieces[kY] * pieces[kZ]; }
  GridTile tile(Index number) const;
  /// The points in all seams.
  Offset seam_points() const;
};

/// The schedule of a tiling whose other members are set.
Schedule schedule_passes(const GridTiling& tiling, double cycles_per_tile);

/// The grid must have an interior.
GridTiling choose_tiling(const GridShape& shape, const StencilWork& work);

}  // namespace symplan::symbolic
