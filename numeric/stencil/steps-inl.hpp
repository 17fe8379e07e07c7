// One Jacobi step on a few neighbouring lines.
#if defined(SYMPLAN_STENCIL_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_STENCIL_STEPS_INL
#undef SYMPLAN_STENCIL_STEPS_INL
#else
#define SYMPLAN_STENCIL_STEPS_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"
#include "symbolic/stencil/grid_tiling.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// The lines at one y in Count successive slabs. `old` also has the slabs before and after them.
template <class T, int Count, bool HasSource>
struct LineGroup {
  const T* old[Count + 2];
  T* next[Count];
  const T* source[Count];
};

/// The new values, from the sums of their neighbours within the slab and along z.
template <int Dimensions, bool HasSource, class T>
HWY_INLINE Vector<T> mean_of(Vector<T> in_slab, Vector<T> along_z, const T* source) {
  Vector<T> sum = hn::Add(in_slab, along_z);
  if constexpr (HasSource) sum = hn::Add(sum, load(source));
  return hn::Mul(splat(T{1} / (2 * Dimensions)), sum);
}

/// The new values at `here` in a ring, from the sums of their neighbours along x and along z.
template <int Dimensions, bool HasSource, class T>
HWY_INLINE Vector<T> relaxed(Vector<T> along_x, Vector<T> along_z, const T* here, Offset line_pitch,
                             const T* source) {
  Vector<T> sum = along_x;
  if constexpr (Dimensions == 3)
    sum = hn::Add(sum, hn::Add(load(here - line_pitch), load(here + line_pitch)));
  return mean_of<Dimensions, HasSource>(sum, along_z, source);
}

/// For TableLookupLanes: lane l takes lane l + shift, round the end.
template <class T>
HWY_INLINE auto turned_by(int shift) {
  hwy::MakeSigned<T> from[kLanes<T>];
  for (int lane = 0; lane < kLanes<T>; ++lane) from[lane] = (lane + shift) % kLanes<T>;
  return hn::SetTableIndices(Tag<T>(), from);
}

/// The points between the ends of a line, as vectors from point 1. The last vector begins at
/// `last`, and only its `lanes` count.
template <class T>
struct InnerPoints {
  Offset last;
  hn::Mask<Tag<T>> lanes;

  HWY_INLINE explicit InnerPoints(Index points)
      : last(1 + (points - 3) / kLanes<T> * kLanes<T>),
        lanes(hn::FirstN(Tag<T>(), points - 1 - last)) {}
};

/// Steps lines that hold their points in order, and leaves the two ends of each as they are.
template <class T, int Dimensions>
class OrderedStep {
 public:
  HWY_INLINE OrderedStep(Index points, Index line_pitch)
      : inner_(points), line_pitch_(line_pitch) {}

  template <int Count, bool HasSource>
  HWY_INLINE void operator()(const LineGroup<T, Count, HasSource>& lines, Offset start) const {
    const Offset last = start + inner_.last;
    for (Offset at = start + 1; at < last; at += kLanes<T>) column<false>(lines, at);
    column<true>(lines, last);
  }

 private:
  template <bool IsLast, int Count, bool HasSource>
  HWY_INLINE void column(const LineGroup<T, Count, HasSource>& lines, Offset at) const {
    Vector<T> before = load(lines.old[0] + at), centre = load(lines.old[1] + at);
    SYMPLAN_UNROLL for (int line = 0; line < Count; ++line) {
      const T* const here = lines.old[line + 1] + at;
      const Vector<T> after = load(lines.old[line + 2] + at);
      const Vector<T> mean = relaxed<Dimensions, HasSource>(hn::Add(load(here - 1), load(here + 1)),
                                                            hn::Add(before, after), here,
                                                            line_pitch_, lines.source[line] + at);
      store(IsLast ? hn::IfThenElse(inner_.lanes, mean, centre) : mean, lines.next[line] + at);
      before = centre;
      centre = after;
    }
  }

  InnerPoints<T> inner_;
  Offset line_pitch_;
};

/// The same in 2-D for lines of a few vectors, which are too short to be worth a loop each. It
/// takes one vector from every line before it moves along x.
template <class T>
class NarrowStep {
 public:
  HWY_INLINE explicit NarrowStep(Index points) : inner_(points) {}

  template <bool HasSource>
  HWY_INLINE void walk(const T* old, T* next, const T* source, const Index* slots,
                       Index lines) const {
    const auto column = [&]<bool IsLast>(Offset x) SYMPLAN_LAMBDA {
      const T* const from = old + x;
      Offset here = slots[0];
      Vector<T> south = load(from + slots[-1]), centre = load(from + here);
      for (Index line = 1; line <= lines; ++line) {
        const Offset after = slots[line];
        const Vector<T> north = load(from + after);
        const Vector<T> mean =
            relaxed<2, HasSource>(hn::Add(load(from + here - 1), load(from + here + 1)),
                                  hn::Add(south, north), from + here, 0, source + x + here);
        store(IsLast ? hn::IfThenElse(inner_.lanes, mean, centre) : mean, next + x + here);
        south = centre;
        centre = north;
        here = after;
      }
    };
    for (Offset x = 1; x < inner_.last; x += kLanes<T>) column.template operator()<false>(x);
    column.template operator()<true>(inner_.last);
  }

 private:
  InnerPoints<T> inner_;
};

/// Steps folded lines. Each vector is loaded once, and serves as east, centre and west in turn. An
/// end of a line that is not on the border gets a meaningless value.
template <class T, int Dimensions>
class FoldedStep {
 public:
  HWY_INLINE FoldedStep(Range line, Range whole_line, Index line_pitch)
      : from_previous_(turned_by<T>(W - 1)), from_next_(turned_by<T>(1)), line_pitch_(line_pitch) {
    const Index vectors = symbolic::folded_vectors(line.size(), W);
    last_ = (vectors - 1) * W;
    if (line.begin == whole_line.begin) keep(0, vectors);
    if (line.end == whole_line.end) keep(line.size() - 1, vectors);
  }

  template <int Count, bool HasSource>
  HWY_INLINE void operator()(const LineGroup<T, Count, HasSource>& lines, Offset start) const {
    const Offset last = start + last_, line_pitch = line_pitch_;
    Vector<T> west[Count], centre[Count];
    SYMPLAN_UNROLL for (int line = 0; line < Count; ++line) {
      west[line] = hn::TableLookupLanes(load(lines.old[line + 1] + last), from_previous_);
      centre[line] = load(lines.old[line + 1] + start);
    }
    const auto column = [&]<bool IsLast>(Offset at) SYMPLAN_LAMBDA {
      Vector<T> before = load(lines.old[0] + at);
      SYMPLAN_UNROLL for (int line = 0; line < Count; ++line) {
        const T* const old = lines.old[line + 1];
        const Vector<T> east =
            IsLast ? hn::TableLookupLanes(load(old + start), from_next_) : load(old + at + W);
        const Vector<T> after =
            line + 1 < Count ? centre[line + 1] : load(lines.old[Count + 1] + at);
        store(relaxed<Dimensions, HasSource>(hn::Add(west[line], east), hn::Add(before, after),
                                             old + at, line_pitch, lines.source[line] + at),
              lines.next[line] + at);
        before = west[line] = centre[line];
        centre[line] = east;
      }
    };
    // After three columns, the registers are back in their first roles.
    Offset at = start;
    for (; at + 3 * W <= last; at += 3 * W) {
      SYMPLAN_UNROLL for (int k = 0; k < 3; ++k) column.template operator()<false>(at + k * W);
    }
    for (; at < last; at += W) column.template operator()<false>(at);
    column.template operator()<true>(last);
    restore_border(lines, start);
  }

 private:
  static constexpr int W = kLanes<T>;
  using Lanes = decltype(turned_by<T>(0));

  struct BorderPoint {
    Offset at;
    hn::Mask<Tag<T>> lane;
  };

  HWY_INLINE void keep(Index point, Index vectors) {
    const Index lane = point / vectors;
    border_[border_count_++] = {point % vectors * W,
                                hn::Eq(hn::Iota(Tag<T>(), 0), splat(static_cast<T>(lane)))};
  }

  template <int Count, bool HasSource>
  HWY_INLINE void restore_border(const LineGroup<T, Count, HasSource>& lines, Offset start) const {
    for (int k = 0; k < border_count_; ++k) {
      const BorderPoint point = border_[k];
      SYMPLAN_UNROLL for (int line = 0; line < Count; ++line) {
        T* const next = lines.next[line] + start + point.at;
        store(hn::IfThenElse(point.lane, load(lines.old[line + 1] + start + point.at), load(next)),
              next);
      }
    }
  }

  Lanes from_previous_, from_next_;
  Offset line_pitch_, last_;
  BorderPoint border_[2] = {};
  int border_count_ = 0;
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
