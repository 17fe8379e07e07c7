// One Jacobi step on whole slabs, where they lie.
#if defined(SYMPLAN_STENCIL_IN_PLACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_STENCIL_IN_PLACE_INL
#undef SYMPLAN_STENCIL_IN_PLACE_INL
#else
#define SYMPLAN_STENCIL_IN_PLACE_INL
#endif

#include "numeric/stencil/lines-inl.hpp"
#include "numeric/stencil/patches.hpp"
#include "numeric/stencil/steps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Lines in memory, at even distances.
template <class T>
struct LineRun {
  T* first;
  Offset stride;

  HWY_INLINE T* operator[](int line) const { return first + line * stride; }
};

/// Steps Count neighbouring lines of u together, so that they share their loads.
template <class T, int Dimensions, bool HasSource, int Count>
struct LinesInPlace {
  LineRun<T> here;
  const T *before, *after;  // the old values of the lines on either side
  /// Gets the old values: in 2-D those of the last line, and in 3-D those of all, in place of the
  /// slab behind.
  LineRun<T> kept;
  LineRun<const T> ahead;  // the next slab, or in 2-D the lines to fetch
  LineRun<const T> source;

  /// The vectors at the ends overlap the others, so they are read first and written last.
  HWY_INLINE void step(Index points) const {
    const Offset last = points - 1 - W;
    const Column left = end_column(1), right = end_column(last);
    step_between(1 + W - lane_of(here[0] + 1), last);
    write(left, 1);
    write(right, last);
  }

 private:
  static constexpr int W = kLanes<T>;

  struct Column {
    Vector<T> old[Count], sum[Count];
  };

  HWY_INLINE Column end_column(Offset at) const {
    Column column;
    SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
      column.old[k] = load(here[k] + at);
      column.sum[k] = hn::Add(load(here[k] + at - 1), load(here[k] + at + 1));
    }
    relax(column, at);
    return column;
  }

  // West and east come from shuffles, since loads that straddle cache lines would set the pace.
  HWY_INLINE void step_between(Offset at, Offset end) const {
    if (at >= end) return;
    const auto from_previous = turned_by<T>(W - 1), from_next = turned_by<T>(1);
    const auto first_lane = hn::FirstN(Tag<T>(), 1);
    Vector<T> behind[Count], next[Count];  // the first holds the point before `at` in lane 0
    SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
      behind[k] = splat(here[k][at - 1]);
      next[k] = load(here[k] + at);
    }
    const auto step_column = [&](bool is_last) SYMPLAN_LAMBDA {
      Column column;
      SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
        Dimensions == 2 ? __builtin_prefetch(ahead[k + 1] + at) : fetch_further(ahead[k] + at);
        const Vector<T> old = column.old[k] = next[k];
        next[k] = is_last ? splat(here[k][at + W]) : load(here[k] + at + W);
        const Vector<T> turned = hn::TableLookupLanes(old, from_previous);
        column.sum[k] =
            hn::Add(hn::IfThenElse(first_lane, behind[k], turned),
                    hn::TableLookupLanes(hn::IfThenElse(first_lane, next[k], old), from_next));
        behind[k] = turned;
      }
      relax(column, at);
      write(column, at);
    };
    for (; at + W < end; at += W) step_column(false);
    step_column(true);
  }

  // From the sums along x to the new values.
  HWY_INLINE void relax(Column& column, Offset at) const {
    SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
      Vector<T>& sum = column.sum[k];
      Vector<T> pair = hn::Add(k > 0 ? column.old[k - 1] : load(before + at),
                               k + 1 < Count ? column.old[k + 1] : load(after + at));
      if constexpr (Dimensions == 3) {
        sum = hn::Add(sum, pair);
        pair = hn::Add(load(kept[k] + at), load(ahead[k] + at));
      }
      sum = mean_of<Dimensions, HasSource>(sum, pair, source[k] + at);
    }
  }

  HWY_INLINE void write(const Column& column, Offset at) const {
    SYMPLAN_UNROLL for (int k = 0; k < Count; ++k) {
      if constexpr (Dimensions == 3) store(column.old[k], kept[k] + at);
      store(column.sum[k], here[k] + at);
    }
    if constexpr (Dimensions == 2) store(column.old[Count - 1], kept[0] + at);
  }
};

/// Returns the largest change, if the pass measures it.
template <int Dimensions, bool HasSource, class T>
HWY_NOINLINE T step_in_place(const Pass<T>& pass, const symbolic::GridTile& tile, T* scratch) {
  const Field<T> u = pass.u;
  const Field<const T> source = HasSource ? pass.source : Field<const T>{u.data};
  const Box changing = common(tile.own, pass.tiling->interior);
  const Range ys = changing[kY], zs = changing[kZ];
  const Index points = tile.own[kX].size();
  const Patches<T> inputs = inputs_of(pass, tile);
  const auto field_with = [&](Index z) {
    return std::ranges::find_if(inputs, [=](const Patch<T>& p) { return p.has_line(0, z); })->field;
  };
  const Field<T> first_behind = field_with(zs.begin - 1), last_ahead = field_with(zs.end);

  // One slab of old values: those of slab z in the lines that are done, else those of z - 1.
  const Field<T> kept{scratch + lane_of(u.data), pass.tiling->rings.line_pitch};
  for (Index y = ys.begin; y < ys.end; ++y)
    copy_points(first_behind.at(0, y, zs.begin - 1), points, kept.at(0, y, 0));

  LargestMagnitude<T> change;
  const auto step_group = [&]<int Count>(Index y, Index z) SYMPLAN_LAMBDA {
    const Index next_z = z + (Dimensions == 2 ? Count : 1);
    const Field<T>& next = next_z < zs.end ? u : last_ahead;
    const LineRun<T> here{u.at(0, y, z), u.y_stride}, old{kept.at(0, y, 0), kept.y_stride};
    const LineRun<const T> ahead{next.at(0, y, next_z), next.y_stride};
    const T* const before = Dimensions == 2 ? old[0] : y > ys.begin ? old[-1] : here[-1];
    const T* const after = Dimensions == 2 ? ahead[0] : here[Count];
    const LinesInPlace<T, Dimensions, HasSource, Count> lines{
        here, before, after, old, ahead, {source.at(0, y, z), source.y_stride}};
    lines.step(points);
    if (Count == 1 && pass.measures_change)
      survey_change(old[0] + 1, here[0] + 1, points - 2, change);
  };
  // A group lies along y, or in 2-D along z. To measure the change takes every line's old values.
  constexpr int kGroup = kRegisters == 32 ? 3 : 2;
  for (Index y = ys.begin, z = zs.begin; z < zs.end;) {
    const bool is_group =
        !pass.measures_change && (Dimensions == 2 ? zs.end - z : ys.end - y) >= kGroup;
    is_group ? step_group.template operator()<kGroup>(y, z)
             : step_group.template operator()<1>(y, z);
    (Dimensions == 2 ? z : y) += is_group ? kGroup : 1;
    if (y == ys.end) y = ys.begin, ++z;
  }
  return change.value();
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
