// The two dense shapes of symbolic/layout.hpp. Both are addressed by the slivers and columns of
// the whole front.
#if defined(SYMPLAN_VIEWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_VIEWS_INL
#undef SYMPLAN_VIEWS_INL
#else
#define SYMPLAN_VIEWS_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"
#include "symbolic/layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Columns of L, from the sliver of their diagonal down.
template <class T>
struct Panel {
  static constexpr int W = kLanes<std::remove_const_t<T>>;

  T* cells;
  Index width;
  Index first = 0;  // the sliver of the diagonal's start

  HWY_INLINE Offset sliver_step() const { return Offset{width} * W; }
  HWY_INLINE T* sliver(Index s) const { return cells + (s - first) * sliver_step(); }
  /// Row `row` of the panel itself. Its columns are W apart.
  HWY_INLINE T* row(unsigned row) const { return cells + row / W * sliver_step() + row % W; }
  HWY_INLINE Index end_of_pivots() const { return first + divide_up(width, W); }

  /// Where sliver s meets the columns that mirror sliver t.
  HWY_INLINE T* block(Index s, Index t) const { return sliver(s) + (t - first) * W * W; }
  HWY_INLINE Offset column_step(Index /*t*/) const { return W; }
  HWY_INLINE int columns_in(Index t) const { return std::min(W, width - (t - first) * W); }
};

template <class T>
struct Update {
  static constexpr int W = kLanes<T>;

  T* cells;
  Index slivers;
  Index first = 0;

  HWY_INLINE Offset sliver_step() const { return W; }
  HWY_INLINE T* block(Index s, Index t) const {
    const Offset left = t - first;
    return cells + (left * (2 * slivers - left + 1) * W / 2 + (s - t)) * W;
  }
  HWY_INLINE Offset column_step(Index t) const { return Offset{slivers - (t - first)} * W; }
  HWY_INLINE int columns_in(Index /*t*/) const { return W; }
  /// Where row 0 of a column would be. That of column j is column_step(j / W) past that of j - 1.
  HWY_INLINE T* column(unsigned j) const { return block(0, j / W) + j % W * column_step(j / W); }
};

template <class T>
HWY_INLINE Panel<T> strip_of(T* cells, const symbolic::Layout& layout,
                             const symbolic::Tiling& tiling, Index cluster, Index strip) {
  const symbolic::Segment& segment = layout.segments[layout.clusters[cluster].segments + strip];
  return {cells + segment.start + segment.panels.begin, segment.pivots.size(),
          tiling.slivers(strip, Panel<T>::W).begin};
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
