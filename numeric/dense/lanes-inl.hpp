// A group of small matrices, one in each lane, and its way from and to the caller's memory.
#if defined(SYMPLAN_DENSE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_DENSE_LANES_INL
#undef SYMPLAN_DENSE_LANES_INL
#else
#define SYMPLAN_DENSE_LANES_INL
#endif

#include <array>

#include "numeric/dense/kernels.hpp"
#include "numeric/kernels/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Where each lane's array begins. Entry is const for arrays that are read.
template <class Entry>
struct LaneArrays {
  using T = std::remove_const_t<Entry>;
  static constexpr int W = kLanes<T>;
  static constexpr int B = kBlockLanes<T>;

  HWY_INLINE LaneArrays(Entry* first, Offset step, const Offset* members) {
    SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) at[lane] = first + members[lane] * step;
  }

  /// Moves entry start + e of all arrays to or from the vector at cell(e), for each e in the range.
  template <class Cell>
  HWY_INLINE void move(Offset start, Range range, const Cell& cell) const {
    if (range.size() < B) {
      for (Offset e = range.begin; e < range.end; ++e) move_entry(start + e, cell(e));
      return;
    }
    // The last block may overlap the one before.
    for (Offset e = range.begin; e < range.end - B; e += B) move_block(start, e, cell);
    move_block(start, range.end - B, cell);
  }

  Entry* at[W];

 private:
  HWY_INLINE void move_entry(Offset place, T* cell) const {
    if constexpr (std::is_const_v<Entry>) {
      alignas(kCacheLine) T lanes[W];
      SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) lanes[lane] = at[lane][place];
      store(load(lanes), cell);
    } else {
      SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) at[lane][place] = cell[lane];
    }
  }

  template <class Cell>
  HWY_INLINE void move_block(Offset start, Offset e, const Cell& cell) const {
    Vector<T> block[B];
    if constexpr (std::is_const_v<Entry>) {
      SYMPLAN_UNROLL for (int i = 0; i < B; ++i) {
        block[i] = load_blocks(
            Tag<T>(), [&](int k) SYMPLAN_LAMBDA { return at[k * B + i] + start + e; }, 0);
      }
      transpose_blocks<T>(block);
      SYMPLAN_UNROLL for (int i = 0; i < B; ++i) store(block[i], cell(e + i));
    } else {
      SYMPLAN_UNROLL for (int i = 0; i < B; ++i) block[i] = load(cell(e + i));
      transpose_blocks<T>(block);
      SYMPLAN_UNROLL for (int i = 0; i < B; ++i) {
        store_blocks(
            block[i], Tag<T>(), [&](int k) SYMPLAN_LAMBDA { return at[k * B + i] + start + e; }, 0);
      }
    }
  }
};

/// The lower triangles of a group, row after row.
template <class T>
struct LaneTriangles {
  static constexpr int W = kLanes<T>;

  static constexpr auto kRowStarts = [] {
    std::array<Index, kLargestInLanes> starts{};
    for (int i = 1; i < kLargestInLanes; ++i) starts[i] = starts[i - 1] + i * W;
    return starts;
  }();

  HWY_INLINE T* row(Offset i) { return cells + kRowStarts[i]; }
  HWY_INLINE T* cell(Offset i, Offset j) { return row(i) + j * W; }

  /// Reads the members of a batch if its entries are const, and else writes them.
  template <class Entry>
  HWY_INLINE void move(const Lower<Entry> first, Index size, const Offset* members) {
    const LaneArrays<Entry> arrays(first.data, size * first.stride, members);
    if (first.is_transposed) {
      for (Index i = 0; i < size; ++i)
        arrays.move(i * first.stride, {0, i + 1},
                    [&](Offset j) SYMPLAN_LAMBDA { return cell(i, j); });
    } else {
      for (Index j = 0; j < size; ++j)
        arrays.move(j * first.stride, {j, size},
                    [&](Offset i) SYMPLAN_LAMBDA { return cell(i, j); });
    }
  }

  alignas(kCacheLine) T cells[symbolic::triangle_size(kLargestInLanes) * W];
};

/// Calls attempt(members) for groups of matrices. It returns the lanes that are clear of doubt, and
/// writes only if all are. Lanes that have no matrix of their own repeat another lane's.
template <class T, class Attempt>
HWY_INLINE void for_each_group(Extent matrices, Deferral defer, const Attempt& attempt) {
  constexpr int W = kLanes<T>;
  for (Offset first = matrices.begin; first < matrices.end; first += W) {
    Offset members[W];
    SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) {
      members[lane] = std::min(first + lane, matrices.end - 1);
    }
    for (;;) {
      const auto clear = attempt(members);
      if (hn::AllTrue(Tag<T>(), clear)) break;
      T is_clear[W];
      store(hn::IfThenElseZero(clear, splat<T>(1)), is_clear);
      for (int lane = 0; lane < W; ++lane)
        if (is_clear[lane] == 0 && members[lane] == first + lane) defer(first + lane);
      if (hn::AllFalse(Tag<T>(), clear)) break;
      const Offset stand_in = members[hn::FindFirstTrue(Tag<T>(), clear)];
      for (int lane = 0; lane < W; ++lane)
        if (is_clear[lane] == 0) members[lane] = stand_in;
    }
  }
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
