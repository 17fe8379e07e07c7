// Between the caller's triangle and a panel of slivers. The other triangle is never touched.
#if defined(SYMPLAN_DENSE_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_DENSE_MOVES_INL
#undef SYMPLAN_DENSE_MOVES_INL
#else
#define SYMPLAN_DENSE_MOVES_INL
#endif

#include "numeric/dense/kernels.hpp"
#include "numeric/kernels/transpose-inl.hpp"
#include "numeric/kernels/views-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Block (s, t) is where sliver s meets the columns that mirror sliver t. Calls
/// visit(is_transposed, s, t) for those that lie inside the triangle, along the caller's memory.
template <class T, class Entry, class Visit>
HWY_INLINE void for_each_whole_block(const Lower<Entry>& matrix, const Panel<T>& panel,
                                     Range slivers, const Visit& visit) {
  const Index end = std::min(slivers.end, matrix.size / kLanes<T>);
  const Index columns_end = panel.end_of_pivots();
  if (matrix.is_transposed) {
    for (Index s = slivers.begin; s < end; ++s)
      for (Index t = panel.first; t < std::min(s, columns_end); ++t) visit(std::true_type(), s, t);
  } else {
    for (Index t = panel.first; t < columns_end; ++t)
      for (Index s = std::max(slivers.begin, t + 1); s < end; ++s) visit(std::false_type(), s, t);
  }
}

/// Calls visit(on_diagonal, s, t) for the others, which the diagonal or the last row cuts.
template <class T, class Visit>
HWY_INLINE void for_each_edge_block(Index size, const Panel<T>& panel, Range slivers,
                                    const Visit& visit) {
  const Index columns_end = panel.end_of_pivots();
  for (Index s = slivers.begin; s < std::min(slivers.end, columns_end); ++s)
    visit(std::true_type(), s, s);
  if (const Index last = size / kLanes<T>; last < slivers.end)
    for (Index t = panel.first; t < std::min(last, columns_end); ++t)
      visit(std::false_type(), last, t);
}

/// Calls visit(entry, i, c) for the caller's entries in row i and column c of an edge block.
template <int W, bool OnDiagonal, class Entry, class Visit>
HWY_INLINE void for_each_entry(const Lower<Entry>& matrix, Index s, Index t, const Visit& visit) {
  const Offset row_step = matrix.row_step(), column_step = matrix.column_step();
  const int rows = matrix.size - s * W;
  Entry* row = &matrix(s * W, t * W);
#pragma GCC unroll 4
  for (int i = 0; i < W; ++i, row += row_step) {
    if (i == rows) break;
#pragma GCC unroll 4
    for (int c = 0; c < (OnDiagonal ? i + 1 : W); ++c) visit(row[c * column_step], i, c);
  }
}

// A tile's share of each line of a large matrix is too short for the processor to see it coming.
template <class T>
HWY_INLINE void fetch_next_lines(const T* corner, Offset stride) {
  constexpr int W = kLanes<T>;
  if (stride <= symbolic::kLargestTile) return;
  SYMPLAN_UNROLL for (int line = W; line < 2 * W; ++line)
      __builtin_prefetch(corner + line * stride);
}

template <class T>
HWY_NOINLINE void pack_whole_blocks(const Lower<const T> matrix, const Panel<T> panel,
                                    Range slivers) {
  constexpr int W = kLanes<T>;
  const Offset stride = matrix.stride;
  const auto whole = [&](auto is_transposed, Index s, Index t) SYMPLAN_LAMBDA {
    const T* const corner = matrix.data + (is_transposed ? t + s * stride : s + t * stride) * W;
    T* const block = panel.block(s, t);
    fetch_next_lines(corner, stride);
    if constexpr (is_transposed) {
      transpose<T>([&](int i) SYMPLAN_LAMBDA { return corner + i * stride; },
                   [&](int c, Vector<T> column) SYMPLAN_LAMBDA { store(column, block + c * W); });
    } else {
      SYMPLAN_UNROLL for (int c = 0; c < W; ++c) store(load(corner + c * stride), block + c * W);
    }
  };
  for_each_whole_block(matrix, panel, slivers, whole);
}

/// Their cells outside the triangle become zeros.
template <class T>
HWY_NOINLINE void pack_edge_blocks(const Lower<const T> matrix, const Panel<T> panel,
                                   Range slivers) {
  constexpr int W = kLanes<T>;
  const auto edge = [&](auto on_diagonal, Index s, Index t) SYMPLAN_LAMBDA {
    T* const block = panel.block(s, t);
    const int columns = on_diagonal ? panel.columns_in(t) : W;
    SYMPLAN_UNROLL for (int c = 0; c < W; ++c) {
      if (c < columns) store(zeros<T>(), block + c * W);
    }
    for_each_entry<W, on_diagonal>(
        matrix, s, t, [&](T entry, int i, int c) SYMPLAN_LAMBDA { block[c * W + i] = entry; });
  };
  for_each_edge_block(matrix.size, panel, slivers, edge);
}

/// Writes unit L with its column j, counted within the panel, times roots[j].
template <class T>
HWY_INLINE void unpack(const Panel<T> panel, Range slivers, const T* roots, const Lower<T> matrix) {
  constexpr int W = kLanes<T>;
  const Offset stride = matrix.stride;
  const auto whole = [&](auto is_transposed, Index s, Index t) SYMPLAN_LAMBDA {
    T* const corner = matrix.data + (is_transposed ? t + s * stride : s + t * stride) * W;
    const T* const block = panel.block(s, t);
    const T* const scales = roots + (t - panel.first) * W;
    fetch_next_lines<T>(corner, stride);
    if (!is_transposed && stride > symbolic::kLargestTile)
      SYMPLAN_UNROLL for (int c = 0; c < W; c += kVectorsPerLine<T>)
          __builtin_prefetch(block + (W + c) * W);
    if constexpr (is_transposed) {
      transpose<T>([&](int c) SYMPLAN_LAMBDA { return block + c * W; },
                   [&](int i, Vector<T> row)
                       SYMPLAN_LAMBDA { store(hn::Mul(row, load(scales)), corner + i * stride); });
    } else {
      SYMPLAN_UNROLL for (int c = 0; c < W; ++c) {
        store(hn::Mul(load(block + c * W), splat(scales[c])), corner + c * stride);
      }
    }
  };
  const auto edge = [&](auto on_diagonal, Index s, Index t) SYMPLAN_LAMBDA {
    const T* const block = panel.block(s, t);
    const T* const scales = roots + (t - panel.first) * W;
    for_each_entry<W, on_diagonal>(matrix, s, t, [&](T& entry, int i, int c) SYMPLAN_LAMBDA {
      entry = on_diagonal && i == c ? scales[c] : block[c * W + i] * scales[c];
    });
  };
  for_each_whole_block(matrix, panel, slivers, whole);
  for_each_edge_block(matrix.size, panel, slivers, edge);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
