// Moves right-hand sides between the caller's columns and the rows of a solve's areas.
#if defined(SYMPLAN_COLUMN_MOVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_COLUMN_MOVES_INL
#undef SYMPLAN_COLUMN_MOVES_INL
#else
#define SYMPLAN_COLUMN_MOVES_INL
#endif

#include "numeric/kernels.hpp"
#include "numeric/kernels/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Each row has Width scalars. Both moves return the largest magnitude that they met.
template <class T, int Width>
struct ColumnMoves {
  static T load_rows(const SolveContext<T>& context, Range rows) {
    const MatrixView<const T> b = context.b;
    LargestMagnitude<T> largest;
    for_each_part(
        context, rows,
        [&](T* const* places, Index row, int column) SYMPLAN_LAMBDA {
          transpose<T>([&](int c) SYMPLAN_LAMBDA { return &b(row, column + c); },
                       [&](int r, Vector<T> v)
                           SYMPLAN_LAMBDA { store(largest(v), places[r] + column); });
        },
        [&](T* place, Index row, int first) SYMPLAN_LAMBDA {
          for (int c = first; c < Width; ++c)
            place[c] = c < b.columns() ? largest.scalar(b(row, c)) : 0;
        });
    return largest.value();
  }

  static T store_rows(const SolveContext<T>& context, Range rows) {
    const MatrixView<T> x = context.x;
    LargestMagnitude<T> largest;
    for_each_part(
        context, rows,
        [&](T* const* places, Index row, int column) SYMPLAN_LAMBDA {
          transpose<T>([&](int r) SYMPLAN_LAMBDA { return places[r] + column; },
                       [&](int c, Vector<T> v)
                           SYMPLAN_LAMBDA { store(largest(v), &x(row, column + c)); });
        },
        [&](const T* place, Index row, int first) SYMPLAN_LAMBDA {
          for (int c = first; c < x.columns(); ++c) x(row, c) = largest.scalar(place[c]);
        });
    return largest.value();
  }

 private:
  static constexpr int W = kLanes<T>;
  // Whole cache lines move at both ends: this many rows of a column, and all columns of a row.
  static constexpr int kRows = kCacheLine / sizeof(T);
  static constexpr int kRowsAhead = 3 * kRows;

  // square(places, row, column) moves W rows and columns; rest(place, row, column) ends one row.
  template <class Square, class Rest>
  static HWY_INLINE void for_each_part(const SolveContext<T>& context, Range rows,
                                       const Square& square, const Rest& rest) {
    const auto place =
        [areas = context.areas, places = context.numbering.place_of_row.data()](Index row)
            SYMPLAN_LAMBDA { return areas + Offset{places[row]} * Width; };
    const int whole = static_cast<int>(context.b.columns()) / W * W;
    Index row = rows.begin;
    for (; row + kRows <= rows.end; row += kRows) {
      T* places[kRows];
      const Index later = std::min(row + kRowsAhead, rows.end - kRows);
      SYMPLAN_UNROLL for (int r = 0; r < kRows; ++r) {
        places[r] = place(row + r);
        SYMPLAN_UNROLL for (int c = 0; c < Width; c += kRows)
            __builtin_prefetch(place(later + r) + c);
      }
      for (int column = 0; column < whole; column += W) {
        SYMPLAN_UNROLL for (int r = 0; r < kRows; r += W) square(places + r, row + r, column);
      }
      if (whole < Width)
        for (int r = 0; r < kRows; ++r) rest(places[r], row + r, whole);
    }
    for (; row < rows.end; ++row) rest(place(row), row, 0);
  }
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
