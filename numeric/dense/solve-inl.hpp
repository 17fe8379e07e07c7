// Solves with a factor where it lies in the caller's memory.
#if defined(SYMPLAN_DENSE_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_DENSE_SOLVE_INL
#undef SYMPLAN_DENSE_SOLVE_INL
#else
#define SYMPLAN_DENSE_SOLVE_INL
#endif

#include "numeric/dense/kernels.hpp"
#include "numeric/kernels/front-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Calls work(tag, i) for whole vectors of the range, and then for single lanes.
template <class T, class Work>
HWY_INLINE void along(Range range, const Work& work) {
  Offset i = range.begin;
  for (; i + kLanes<T> <= range.end; i += kLanes<T>) work(Tag<T>(), i);
  for (; i < range.end; ++i) work(hn::CappedTag<T, 1>(), i);
}

/// One right-hand side. Vectors run along the lines of the array, a few lines at a time: each
/// sweep either takes their products with x, or subtracts their multiples from it.
template <class T>
class ColumnSolve {
 public:
  ColumnSolve(const Lower<const T>& factor, T* x) : factor_(factor), x_(x) {}

  HWY_INLINE void run() const {
    const Range all{0, factor_.size};
    in_groups<kLines>(all, [&]<int C>(Index j) SYMPLAN_LAMBDA { step<C>(j, false); });
    in_groups_reversed<kLines>(all, [&]<int C>(Index j) SYMPLAN_LAMBDA { step<C>(j, true); });
  }

 private:
  static constexpr int kLines = 4;

  template <int C>
  HWY_NOINLINE void step(Index j, bool backward) const {
    const Lower<const T> factor = factor_;
    const T* const lines = factor.data + j * factor.stride;
    const Range others = factor.is_transposed ? Range{0, j} : Range{j + C, factor.size};
    const bool others_are_known = backward != factor.is_transposed;
    T* const x = x_;
    T own[C];
    SYMPLAN_UNROLL for (int c = 0; c < C; ++c) own[c] = x[j + c];

    if (others_are_known) {
      Tile<T, 1, C> sums;
      sums.clear();
      Offset i = others.begin;
      for (; i + kLanes<T> <= others.end; i += kLanes<T>)
        sums.for_each([&](Vector<T>& sum, int, int c) SYMPLAN_LAMBDA {
          sum = hn::MulAdd(load(lines + c * factor.stride + i), load(x + i), sum);
        });
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
        own[c] -= sum_of_lanes<T>(sums.at[0][c]);
        for (Offset k = i; k < others.end; ++k)
          own[c] = minus_product(own[c], lines[c * factor.stride + k], x[k]);
      }
    }
    if (backward) {
      SYMPLAN_UNROLL for (int c = C - 1; c >= 0; --c) {
        x[j + c] = own[c] *= 1 / factor(j + c, j + c);
        for (int i = 0; i < c; ++i) own[i] = minus_product(own[i], factor(j + c, j + i), own[c]);
      }
    } else {
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
        x[j + c] = own[c] *= 1 / factor(j + c, j + c);
        for (int i = c + 1; i < C; ++i)
          own[i] = minus_product(own[i], factor(j + i, j + c), own[c]);
      }
    }
    if (others_are_known) return;
    along<T>(others, [&](auto tag, Offset i) SYMPLAN_LAMBDA {
      auto rest = hn::LoadU(tag, x + i);
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c) {
        const auto line = hn::LoadU(tag, lines + c * factor.stride + i);
        rest = hn::NegMulAdd(line, hn::Set(tag, own[c]), rest);
      }
      hn::StoreU(rest, tag, x + i);
    });
  }

  const Lower<const T>& factor_;
  T* x_;
};

template <class T>
void solve_column(const Lower<const T>& factor, T* x) {
  ColumnSolve<T>(factor, x).run();
}

template <class T>
constexpr int kSolveWidth = kTileSlivers* kLanes<T>;

/// Forward substitution with vectors across the right-hand sides. All steps may be negative.
template <class T>
HWY_NOINLINE void substitute_rows(const T* lower, Offset row_step, Offset column_step, Index size,
                                  T* x, Offset x_step) {
  constexpr int W = kLanes<T>;
  constexpr int kRows = 4;
  // This many lines of the factor are read side by side.
  constexpr Index kDepth = 8 * kRows;
  for (Index first = 0; first < size; first += kDepth)
    in_groups<kRows>({first, size}, [&]<int C>(Index i) SYMPLAN_LAMBDA {
      const T* const rows = lower + i * row_step;
      Tile<T, kTileSlivers, C> tile;
      tile.for_each([&](Vector<T>& v, int r, int c)
                        SYMPLAN_LAMBDA { v = load(x + (i + c) * x_step + r * W); });
      for (Index j = first; j < std::min(i, first + kDepth); ++j)
        tile.for_each([&](Vector<T>& v, int r, int c) SYMPLAN_LAMBDA {
          const Vector<T> entry = splat(rows[c * row_step + j * column_step]);
          v = hn::NegMulAdd(entry, load(x + j * x_step + r * W), v);
        });
      if (i < first + kDepth)
        tile.for_each([&](Vector<T>& v, int r, int c) SYMPLAN_LAMBDA {
          const T* const column = rows + (i + c) * column_step;
          v = hn::Mul(v, splat(1 / column[c * row_step]));
          SYMPLAN_UNROLL for (int later = c + 1; later < C; ++later) {
            tile.at[r][later] =
                hn::NegMulAdd(splat(column[later * row_step]), v, tile.at[r][later]);
          }
        });
      tile.for_each([&](Vector<T>& v, int r, int c)
                        SYMPLAN_LAMBDA { store(v, x + (i + c) * x_step + r * W); });
    });
}

// Read from its last entry, L^T is a lower triangle too.
template <class T>
void solve_rows(const Lower<const T>& factor, T* x) {
  const Offset last = factor.size - 1;
  substitute_rows(factor.data, factor.row_step(), factor.column_step(), factor.size, x,
                  kSolveWidth<T>);
  substitute_rows(&factor(last, last), -factor.column_step(), -factor.row_step(), factor.size,
                  x + last * kSolveWidth<T>, -kSolveWidth<T>);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
