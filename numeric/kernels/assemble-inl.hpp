// Adds entries of A, spills of the tape, and update matrices to the cells that the plan names.
#if defined(SYMPLAN_ASSEMBLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_ASSEMBLE_INL
#undef SYMPLAN_ASSEMBLE_INL
#else
#define SYMPLAN_ASSEMBLE_INL
#endif

#include <bit>
#include <cstring>

#include "numeric/kernels.hpp"
#include "numeric/kernels/front-inl.hpp"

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
  Offset input = fill.inputs.begin;
  // Loads take the time, and there are fewer if cells are only written.
  for (; !layout.inputs_may_repeat && input + 4 <= fill.inputs.end; input += 4) {
    SYMPLAN_UNROLL for (int k = 0; k < 4; k += 2) {
      const auto [source, next_source] = pair_at(sources + input + k);
      const auto [target, next_target] = pair_at(targets + input + k);
      cells[target] = values[source];
      cells[next_target] = values[next_source];
    }
  }
  for (; input < fill.inputs.end; ++input) cells[targets[input]] += values[sources[input]];

  for (const symbolic::Spill spill : slice(layout.spills, fill.spills))
    cells[spill.to] += context.cells[layout.segments[spill.segment].start + spill.from];
}

template <class T>
HWY_INLINE Update<T> update_at(const FactorContext<T>& context, symbolic::UpdatePlace place,
                               Index first = 0) {
  const bool in_pool = place.home == symbolic::UpdatePlace::Home::pool;
  return {(in_pool ? context.pool : context.stack) + place.start, place.slivers, first};
}

template <class T>
HWY_INLINE const T* couplings_from(const FactorContext<T>& context, Index pivot) {
  return context.search == nullptr ? nullptr : context.search->couplings + pivot;
}

HWY_INLINE bool is_deferred(symbolic::UpdatePlace place) {
  return place.home == symbolic::UpdatePlace::Home::deferred;
}

// The child's rows that some of a piece's runs cover.
HWY_INLINE Range rows_in(const symbolic::Layout& layout, const symbolic::Piece& piece, Range runs) {
  const symbolic::Run last = layout.runs[piece.runs + runs.end - 1];
  return {layout.runs[piece.runs + runs.begin].first(), last.first() + last.count};
}

// Computes as much of a deferred update matrix as the piece needs.
template <class T>
HWY_NOINLINE Update<T> compute_piece(const FactorContext<T>& context, const symbolic::Piece& piece,
                                     Desk<T>& desk) {
  constexpr int W = kLanes<T>;
  const symbolic::Layout& layout = context.layout;
  const symbolic::DeferredUpdate child = layout.deferred[piece.source.start];
  const auto slivers = [&](Range runs) {
    const Range rows = rows_in(layout, piece, runs);
    return Range{rows.begin / W, divide_up(rows.end, W)};
  };
  const Range rows = slivers(piece.rows), columns = slivers(piece.columns);
  // The slivers between the columns and the rows take no room.
  const Index gap = std::max(0, rows.begin - columns.end);
  const Update<T> update{context.stack + layout.stack_cells + (1 - gap) * W,
                         rows.end - gap - columns.begin, columns.begin};
  subtract_panel<Write::over>(
      update, rows, columns, Panel<T>{context.cells + child.rows, child.pivots.size()},
      context.cells + child.reciprocals, desk, couplings_from(context, child.pivots.begin));
  return update;
}

// The runs that cut the rows cut the columns too. A row run is loaded from an address that puts
// it in its lanes, and the other lanes are masked.
template <class T, class Target>
HWY_INLINE void add_piece(const FactorContext<T>& context, const symbolic::Piece& piece,
                          const Update<T> child, const Target& target) {
  constexpr int W = kLanes<T>;
  const symbolic::Run* const runs = context.layout.runs.data() + piece.runs;
  const symbolic::Run* const end = runs + piece.rows.end;
  const Offset sliver_step = target.sliver_step();

  unsigned j = runs[piece.columns.begin].first();
  const T* next = child.column(j);
  for (Index column = piece.columns.begin; column < piece.columns.end; ++column) {
    const symbolic::Run left = runs[column];
    const Offset column_step = target.column_step(left.sliver);
    const int lane = std::countr_zero(left.lanes);
    with_size<W>(left.count, [&]<int C>() SYMPLAN_LAMBDA {
      const T* from[C];
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
        from[c] = next;
        next += child.column_step(++j / W);
      }
      T* const to = target.block(0, left.sliver) + lane * column_step;
      for (const symbolic::Run* run = runs + std::max(column, piece.rows.begin); run < end; ++run) {
        const auto keep =
            hn::LoadMaskBits(Tag<T>(), reinterpret_cast<const std::uint8_t*>(&run->lanes));
        const Offset source = run->source;
        T* const cells = to + run->sliver * sliver_step;
        SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
          T* const cell = cells + c * column_step;
          store(hn::Add(load(cell), hn::IfThenElseZero(keep, load(from[c] + source))), cell);
        }
      }
    });
  }
}

/// Lists the memory that add_pieces() will read.
template <class T>
HWY_INLINE void expect_pieces(const FactorContext<T>& context, Index list, UpcomingList& upcoming) {
  for (const symbolic::Piece& piece : context.layout.pieces[list]) {
    if (is_deferred(piece.source)) continue;
    const Update<T> child = update_at(context, piece.source);
    const Range columns = rows_in(context.layout, piece, piece.columns);
    const Range rows = rows_in(context.layout, piece, piece.rows);
    for (Index j = columns.begin; j < columns.end; ++j) {
      const Index top = std::max(j, rows.begin);
      upcoming.add({child.column(j) + top, rows.end - top});
    }
  }
}

/// Lists the memory that fill_cells() will write, and the maps that it will read.
template <class T>
HWY_INLINE void expect_fill(const FactorContext<T>& context, Index index, UpcomingList& upcoming) {
  const symbolic::Layout& layout = context.layout;
  if (index == std::ssize(layout.fills)) return;
  const symbolic::Fill& fill = layout.fills[index];
  upcoming.add({context.cells + fill.start, fill.size});
  upcoming.add({layout.input_sources.data() + fill.inputs.begin, fill.inputs.size()});
  upcoming.add({layout.input_targets.data() + fill.inputs.begin, fill.inputs.size()});
}

/// The extend-add of the multifrontal method, for one of the layout's lists of pieces.
template <class T, class Target>
HWY_NOINLINE void add_pieces(const FactorContext<T>& context, Index list, const Target target,
                             Desk<T>& desk) {
  for (const symbolic::Piece& piece : context.layout.pieces[list])
    add_piece(context, piece,
              is_deferred(piece.source) ? compute_piece(context, piece, desk)
                                        : update_at(context, piece.source),
              target);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
