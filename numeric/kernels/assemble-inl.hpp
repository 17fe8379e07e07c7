// Adds entries of A, spills of the tape, and update matrices to the cells that the plan names.
#if defined(SYMPLAN_ASSEMBLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_ASSEMBLE_INL
#undef SYMPLAN_ASSEMBLE_INL
#else
#define SYMPLAN_ASSEMBLE_INL
#endif

#include <array>
#include <bit>
#include <cstring>

#include "numeric/kernels.hpp"
#include "numeric/kernels/views-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

template <class T>
HWY_INLINE void fill_cells(const FactorContext<T>& context, const symbolic::Fill& fill) {
  const symbolic::Layout& layout = context.layout;
  T* const cells = context.cells + fill.start;
  std::memset(cells, 0, fill.size * sizeof(T));

  const T* const values = context.values;
  const Index* const sources = layout.input_sources.data();
  const Local* const targets = layout.input_targets.data();
#pragma GCC unroll 4
  for (Offset input = fill.inputs.begin; input < fill.inputs.end; ++input)
    cells[targets[input]] += values[sources[input]];

  for (const symbolic::Spill spill : slice(layout.spills, fill.spills))
    cells[spill.to] += context.cells[layout.segments[spill.segment].start + spill.from];
}

template <class T>
HWY_INLINE Update<T> update_at(const FactorContext<T>& context, symbolic::UpdatePlace place,
                               Index first = 0) {
  return {(place.in_pool ? context.pool : context.stack) + place.start, place.slivers, first};
}

template <class T>
constexpr auto kLaneMasks = [] {
  constexpr int W = kLanes<T>;
  std::array<std::array<hwy::MakeSigned<T>, W>, (W < 9 ? 1 << W : 1)> masks{};
  for (unsigned m = 0; m < masks.size(); ++m)
    for (int l = 0; l < W; ++l) masks[m][l] = -int(m >> l & 1);
  return masks;
}();
template <class T>
constexpr auto kLaneIndex = [] {
  constexpr int W = kLanes<T>;
  constexpr int H = sizeof(T) / 4;
  std::array<std::array<int, W * H>, (W < 9 ? 1 << W : 1)> masks{};
  for (unsigned m = 0; m < masks.size(); ++m)
    for (int l = 0; l < W * H; ++l) masks[m][l] = H * std::popcount(m & ((1U << l / H) - 1)) + l % H;
  return masks;
}();

template <class T, class Target>
HWY_INLINE void add_piece(const FactorContext<T>& context, const symbolic::Piece& piece,
                          const Target& target) {
  constexpr int W = kLanes<T>;
  const Update<T> child = update_at(context, piece.source);
  const symbolic::Run* const runs = context.layout.runs.data() + piece.runs;
  const symbolic::Run* const end = runs + piece.rows.end;
  const Offset sliver_step = target.sliver_step();

  for (Index column = piece.columns.begin; column < piece.columns.end; ++column) {
    const symbolic::Run left = runs[column];
    with_size<W>(left.count, [&]<int C>() SYMPLAN_LAMBDA {
      const T* from[C];
      T* to[C];
      unsigned mask = left.mask;
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c, mask &= mask - 1) {
        const unsigned j = left.first + c;
        from[c] = child.block(0, j / W) + j % W * child.column_step(j / W);
        to[c] = target.block(0, left.sliver) + std::countr_zero(mask) * target.column_step(left.sliver);
      }
      for (const symbolic::Run* run = runs + std::max(column, piece.rows.begin); run < end; ++run) {
        const auto keep = hn::BitCast(Tag<T>(), hn::LoadU(hn::RebindToSigned<Tag<T>>(), kLaneMasks<T>[run->mask].data()));
#if defined(PERMUTE) && HWY_TARGET == HWY_AVX2
        const auto index = hn::SetTableIndices(Tag<float>(), kLaneIndex<T>[run->mask].data());
        const Offset source = run->first;
#else
        const Offset source = run->first - __builtin_ctz(run->mask);
#endif
        const Offset place = run->sliver * sliver_step;
        SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
#if defined(PERMUTE) && HWY_TARGET == HWY_AVX2
          store(hn::Add(load(to[c] + place), hn::And(keep, hn::BitCast(Tag<T>(), hn::TableLookupLanes(hn::BitCast(Tag<float>(), load(from[c] + source)), index)))), to[c] + place);
#else
          store(hn::Add(load(to[c] + place), hn::And(keep, load(from[c] + source))), to[c] + place);
#endif
        }
      }
    });
  }
}

/// The extend-add of the multifrontal method, for one of the layout's lists of pieces.
template <class T, class Target>
HWY_NOINLINE void add_pieces(const FactorContext<T>& context, Index list, const Target target) {
  for (const symbolic::Piece& piece : context.layout.pieces[list]) add_piece(context, piece, target);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
