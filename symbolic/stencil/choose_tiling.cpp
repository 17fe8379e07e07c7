// Chooses the depth of a pass and the cuts: deep passes save trips to memory, but widen the halos,
// in which tiles repeat each other's work.
#include <limits>

#include "symbolic/stencil/grid_tiling.hpp"

namespace symplan::symbolic {
namespace {

// The lines that pass from one step to the next stay in the level 1 cache, and so do small grids.
constexpr int kWaveBytes = 30 << 10;
// A few steps on a 2-D grid are bound by memory, which likes long lines.
constexpr int kShallowLineBytes = 8 << 10;
constexpr int kSlabBytes = 192 << 10;
constexpr Index kMostGroupsInWave = 32;
constexpr int kLeastFoldedSteps = 6;
// More steps than this repay the way into the rings and back; twice as many, if the grid
// stays in the level 3 cache.
constexpr int kMostStepsInPlace = 2;
constexpr Offset kCachedGridBytes = 16 << 20;

// What differs between two dimensions and three.
struct Model {
  // The rings stay in the level 2 cache in 2-D, and in the level 3 cache in 3-D.
  Offset most_ring_bytes;
  int least_folded_vectors;
  // For one vector: to take a step, and to come into the rings and go back.
  double step_cycles, move_cycles;
};

constexpr Model model_for(int dimensions) {
  return dimensions == 2 ? Model{320 << 10, kWideLineVectors, 1.6, 10} : Model{4 << 20, 4, 4, 25};
}

constexpr double kCyclesPerPass = 10e3;

// Within one schedule, no worker has to wait for the end of a pass.
constexpr Index kMostPasses = 16, kMostTasks = 1024;

// An odd number of cache lines, so that rows at this distance fall into different sets.
Index staggered(Index scalars, const StencilWork& work) {
  const int line = kCacheLine / work.scalar_bytes;
  return scalars < 8 * line ? scalars : (divide_up(scalars, line) | 1) * line;
}

int ring_count(const StencilWork& work) { return work.has_source ? 3 : 2; }

bool folding_pays(const GridShape& shape, const StencilWork& work) {
  const int vectors = model_for(shape.dimensions()).least_folded_vectors;
  return work.most_steps >= kLeastFoldedSteps &&
         shape.nx() >= work.lanes * std::max(vectors, work.lanes);
}

bool steps_in_place(const GridShape& shape, const StencilWork& work) {
  const Offset slab = shape.dimensions() == 2 ? shape.nx() : shape.nx() * shape.ny();
  const bool is_cached =
      shape.points() * work.scalar_bytes * (work.has_source ? 2 : 1) <= kCachedGridBytes;
  return work.most_steps <= kMostStepsInPlace * (is_cached ? 2 : 1) &&
         shape.nx() - 2 >= work.lanes &&
         2 * slab * work.scalar_bytes <= model_for(shape.dimensions()).most_ring_bytes;
}

// The fewest pieces that are at most `longest` with their halos.
Index pieces_within(Index side, Index longest, Index depth) {
  if (side <= longest) return 1;
  return std::max(2, divide_up(side - 2 * depth, std::max(1, longest - 2 * depth)));
}

Index longest_outer(const GridTiling& tiling, Axis axis) {
  const Index halos = 2 * tiling.depth;
  const Index side = tiling.grid[axis].end, pieces = tiling.pieces[axis];
  return pieces == 1 ? side : divide_up(side - halos, pieces) + halos;
}

// A halo must lie within the next tile.
bool halos_fit(const GridTiling& tiling) {
  return std::ranges::all_of(kAxes, [&](Axis axis) {
    const Index pieces = tiling.pieces[axis];
    return pieces == 1 || tiling.grid[axis].end / (pieces + 2) >= tiling.depth;
  });
}

Index longest_line(const GridTiling& tiling, const StencilWork& work) {
  if (tiling.dimensions == 2 && !tiling.rings.is_folded)
    return kShallowLineBytes / work.scalar_bytes;
  // A step on four lines reads six and writes four, and reads four of the source.
  const int lines = work.has_source ? 14 : 10;
  return kWaveBytes / lines / work.scalar_bytes;
}

// Lines in order have their second point aligned, and are stepped in whole vectors from there.
Index line_pitch(const GridTiling& tiling, const StencilWork& work) {
  const Index width = longest_outer(tiling, kX);
  const Index room = tiling.rings.is_folded ? folded_vectors(width, work.lanes) * work.lanes
                                            : round_up(width - 2, work.lanes) + 2;
  return staggered(round_up(room, work.lanes), work);
}

void cut_for_caches(GridTiling& tiling, const StencilWork& work) {
  const Box& grid = tiling.grid;
  tiling.pieces = {1, 1, 1};
  if (tiling.rings.is_in_place) return;
  tiling.pieces[kX] = pieces_within(grid[kX].end, longest_line(tiling, work), tiling.depth);
  const Index lines = kSlabBytes / work.scalar_bytes / line_pitch(tiling, work);
  tiling.pieces[kY] = pieces_within(grid[kY].end, lines, tiling.depth);
}

void lay_out_rings(GridTiling& tiling, const StencilWork& work) {
  Rings& rings = tiling.rings;
  const Index height = longest_outer(tiling, kZ);
  rings.line_pitch = line_pitch(tiling, work);
  rings.slab_pitch = staggered(rings.line_pitch * longest_outer(tiling, kY), work);

  const Offset slot_bytes = Offset{rings.slab_pitch} * work.scalar_bytes * ring_count(work);
  const int group = slabs_in_group(tiling.dimensions);
  const auto groups = static_cast<Index>(kWaveBytes / slot_bytes / group / 2);
  const bool is_resident = height <= kMostSlots && height * slot_bytes <= kWaveBytes;
  rings.wave =
      is_resident ? height + tiling.depth : std::clamp(groups, 1, kMostGroupsInWave) * group;
  rings.slots = rings.is_in_place ? 1 : std::min(height, rings.wave + tiling.depth + 1);
  rings.ring_pitch = staggered(rings.slots * rings.slab_pitch + 2 * work.lanes, work);
}

bool rings_fit(const GridTiling& tiling, const StencilWork& work) {
  const Offset bytes = Offset{tiling.rings.ring_pitch} * work.scalar_bytes * ring_count(work);
  return bytes <= model_for(tiling.dimensions).most_ring_bytes;
}

// Along y and z, each step leaves out one more layer of the halo.
double cycles_of_tile(const GridTiling& tiling, const StencilWork& work) {
  double moved = divide_up(longest_outer(tiling, kX), work.lanes), stepped = moved;
  for (const Axis axis : {kY, kZ}) {
    const Index outer = longest_outer(tiling, axis);
    moved *= outer;
    stepped *= tiling.pieces[axis] == 1 ? outer : outer - tiling.depth;
  }
  const Model model = model_for(tiling.dimensions);
  const double move_cycles = tiling.rings.is_in_place ? model.step_cycles : model.move_cycles;
  return moved * move_cycles + stepped * model.step_cycles * tiling.depth;
}

double cycles_per_step(const GridTiling& tiling, const StencilWork& work) {
  const Index turns = divide_up(tiling.tiles(), work.workers);
  return (turns * cycles_of_tile(tiling, work) + kCyclesPerPass) / tiling.depth;
}

}  // namespace

GridTiling choose_tiling(const GridShape& shape, const StencilWork& work) {
  GridTiling trial{};
  trial.dimensions = shape.dimensions();
  trial.grid = whole_grid(shape);
  trial.interior = interior_of(shape);
  trial.rings.is_folded = folding_pays(shape, work);
  trial.rings.is_in_place = steps_in_place(shape, work);
  const Index deepest = trial.rings.is_in_place ? 1 : work.most_steps;

  GridTiling best{};
  double least_cycles = std::numeric_limits<double>::infinity();
  for (trial.depth = 1; trial.depth <= deepest; ++trial.depth) {
    cut_for_caches(trial, work);
    // Cuts along z serve only to give every worker its share.
    for (Index& bands = trial.pieces[kZ]; bands <= work.workers && halos_fit(trial); ++bands) {
      lay_out_rings(trial, work);
      const double cycles = cycles_per_step(trial, work);
      if (cycles < least_cycles && (trial.depth == 1 || rings_fit(trial, work))) {
        least_cycles = cycles;
        best = trial;
      }
    }
  }
  best.passes = work.workers == 1 ? 1 : std::clamp(kMostTasks / best.tiles(), 1, kMostPasses);
  best.schedule = schedule_passes(best, cycles_of_tile(best, work));
  return best;
}

}  // namespace symplan::symbolic
