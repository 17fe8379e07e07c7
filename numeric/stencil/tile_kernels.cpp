#include "numeric/stencil/tile_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/stencil/tile_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/stencil/in_place-inl.hpp"
#include "numeric/stencil/steps-inl.hpp"
#include "numeric/stencil/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::GridTile;

// Smaller grids stay in the cache that holds the rings: level 2 in 2-D, and level 3 in 3-D.
constexpr Offset least_bytes_to_prefetch(int dimensions) {
  return (dimensions == 2 ? 1 : 16) << 20;
}

template <class T>
void fill_seams(const Pass<T>& pass, const GridTile& tile) {
  for (const symbolic::TileSide& side : tile.sides()) {
    const Field<T> seam = seam_field(side, pass.new_seams);
    const auto& [xs, ys, zs] = side.rim;
    for (Index z = zs.begin; z < zs.end; ++z)
      for (Index y = ys.begin; y < ys.end; ++y)
        copy_points(pass.u.at(xs.begin, y, z), xs.size(), seam.at(xs.begin, y, z));
  }
}

template <class T>
T bound_magnitudes(const T* grid, Offset stride, Index points, symbolic::Extent lines) {
  const Offset together = stride == points ? lines.size() : 1;
  T sum = 0;
  for (Offset line = lines.begin; line < lines.end; line += together)
    sum += sum_of_squares(grid + line * stride, together * points);
  return std::isnan(sum) ? std::numeric_limits<T>::infinity() : std::sqrt(sum);
}

// Memory gives whole lines fastest, so a tile surveys its share of those.
template <class T>
Extremes<T> begin(const Pass<T>& pass, Index tile, T* /*scratch*/) {
  const symbolic::GridTiling& tiling = *pass.tiling;
  if (tiling.tiles() > 1) fill_seams(pass, tiling.tile(tile));
  const Offset lines = Offset{tiling.grid[kY].size()} * tiling.grid[kZ].size();
  const auto bound = [&](const auto& field) {
    return bound_magnitudes<T>(
        field.data, field.y_stride, tiling.grid[kX].size(),
        {lines * tile / tiling.tiles(), lines * (tile + 1) / tiling.tiles()});
  };
  return {.u = bound(pass.u), .source = pass.source.data != nullptr ? bound(pass.source) : 0};
}

// Takes the slabs that were just read through all their steps, each step one slab further back.
// step_box(step, ys, slabs) gets only the lines that can still reach the tile's own.
template <class T, class StepBox>
HWY_INLINE void for_each_step(const Pass<T>& pass, const GridTile& tile, Range wave,
                              const StepBox& step_box) {
  const Box interior = pass.tiling->interior, own = tile.own;
  const Index steps = pass.steps, last_step = std::min(steps, wave.end - interior[kZ].begin);
  for (Index step = std::max(1, wave.begin - interior[kZ].end); step <= last_step; ++step) {
    const auto needed = [&](symbolic::Axis axis) SYMPLAN_LAMBDA {
      return common(grown(own[axis], steps - step), interior[axis]);
    };
    const Range slabs = common(needed(kZ), shifted(wave, -step));
    if (!slabs.empty()) step_box(step, needed(kY), slabs);
  }
}

template <int Dimensions, bool HasSource, class T>
HWY_NOINLINE void step_wave(const Pass<T>& pass, const GridTile& tile, const Window<T>& window,
                            Range wave, const NarrowStep<T>& step_lines) {
  for_each_step(pass, tile, wave, [&](Index step, Range /*ys*/, Range slabs) SYMPLAN_LAMBDA {
    step_lines.template walk<HasSource>(window.ring(step - 1), window.ring(step),
                                        window.source_ring(), window.slot(slabs.begin),
                                        slabs.size());
  });
}

// Meanwhile, memory is asked for the next wave.
template <int Dimensions, bool HasSource, class T, class Step>
HWY_NOINLINE void step_wave(const Pass<T>& pass, const GridTile& tile, const Window<T>& window,
                            Range wave, const Step& step_lines) {
  constexpr int kGroup = symbolic::slabs_in_group(Dimensions);
  const Index first_y = tile.outer[kY].begin, line_pitch = pass.tiling->rings.line_pitch;

  Lookahead<T> ahead;
  if (volume(pass.tiling->grid) * Offset{sizeof(T)} >= least_bytes_to_prefetch(Dimensions)) {
    window.announce(shifted(wave, wave.size()), ahead);
    ahead.spread_over(pass.steps * tile.own[kY].size() * divide_up(wave.size(), kGroup));
  }

  for_each_step(pass, tile, wave, [&](Index step, Range ys, Range slabs) SYMPLAN_LAMBDA {
    if constexpr (Dimensions == 2) ys = {0, 1};
    const T *old = window.ring(step - 1), *source = window.source_ring();
    T* const next = window.ring(step);
    in_groups<kGroup>(slabs, [&]<int Count>(Index z) SYMPLAN_LAMBDA {
      const Index* const slots = window.slot(z - 1);
      LineGroup<T, Count, HasSource> lines;
      SYMPLAN_UNROLL for (int k = 0; k < Count + 2; ++k) lines.old[k] = old + slots[k];
      SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
        lines.next[k] = next + slots[k + 1];
        lines.source[k] = source + slots[k + 1];
      }
      for (Index y = ys.begin; y < ys.end; ++y) {
        step_lines(lines, Dimensions == 2 ? 0 : (y - first_y) * line_pitch);
        ahead.fetch_some();
      }
    });
  });
}

template <int Dimensions, class T, class Step>
void sweep_with(const Pass<T>& pass, const GridTile& tile, Window<T>& window,
                const Step& step_lines) {
  const Index height = pass.tiling->rings.wave, lag = pass.steps;
  for (Index z = tile.outer[kZ].begin; z - lag < tile.own[kZ].end; z += height) {
    const Range wave{z, z + height};
    window.read(common(wave, tile.outer[kZ]));
    if (pass.source.data != nullptr)
      step_wave<Dimensions, true>(pass, tile, window, wave, step_lines);
    else
      step_wave<Dimensions, false>(pass, tile, window, wave, step_lines);
    window.write(tile.own[kY], common(shifted(wave, -lag), tile.own[kZ]));
  }
}

template <int Dimensions, class T>
void sweep(const Pass<T>& pass, const GridTile& tile, Window<T>& window) {
  const symbolic::Rings& rings = pass.tiling->rings;
  const Range x = tile.outer[kX];
  if (rings.is_folded) {
    const FoldedStep<T, Dimensions> step(x, pass.tiling->grid[kX], rings.line_pitch);
    return sweep_with<Dimensions>(pass, tile, window, step);
  }
  if constexpr (Dimensions == 2) {
    if (x.size() < symbolic::kWideLineVectors * kLanes<T>)
      return sweep_with<2>(pass, tile, window, NarrowStep<T>(x.size()));
  }
  sweep_with<Dimensions>(pass, tile, window,
                         OrderedStep<T, Dimensions>(x.size(), rings.line_pitch));
}

template <int Dimensions, class T>
T advance_in_place(const Pass<T>& pass, const GridTile& tile, T* scratch) {
  const T change = pass.source.data != nullptr
                       ? step_in_place<Dimensions, true>(pass, tile, scratch)
                       : step_in_place<Dimensions, false>(pass, tile, scratch);
  fill_seams(pass, tile);
  return change;
}

template <class T>
Extremes<T> advance(const Pass<T>& pass, Index number, T* scratch) {
  const GridTile tile = pass.tiling->tile(number);
  if (pass.tiling->rings.is_in_place)
    return {.change = pass.tiling->dimensions == 2 ? advance_in_place<2>(pass, tile, scratch)
                                                   : advance_in_place<3>(pass, tile, scratch)};
  Window<T> window(pass, tile, scratch);
  if (pass.tiling->dimensions == 2)
    sweep<2>(pass, tile, window);
  else
    sweep<3>(pass, tile, window);
  return {.change = window.largest_change()};
}

template <class T>
constexpr TileKernels<T> kTileKernels{kLanes<T>, &begin<T>, &advance<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kTileKernels, TileKernels, best_tile_kernels)

}  // namespace symplan::numeric
#endif
