// Matrices so small that their factors stay in registers.
#if defined(SYMPLAN_DENSE_UNROLLED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_DENSE_UNROLLED_INL
#undef SYMPLAN_DENSE_UNROLLED_INL
#else
#define SYMPLAN_DENSE_UNROLLED_INL
#endif

#include "numeric/dense/kernels.hpp"
#include "numeric/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

// Two square roots take as long as one.
template <class T>
HWY_INLINE void take_roots(T& first, T& second) {
  if constexpr (kLanes<T> == 1) {
    first = std::sqrt(first);
    second = std::sqrt(second);
  } else {
    const hn::CappedTag<T, 2> pair;
    const auto roots = hn::Sqrt(InterleaveLower(pair, hn::Set(pair, first), hn::Set(pair, second)));
    first = hn::GetLane(roots);
    second = hn::GetLane(Reverse(pair, roots));
  }
}

/// Left-looking, in scalars. A column holds L D until the later columns have used it, and the
/// square roots wait until the end, where they delay no division.
template <int N, bool IsTransposed, class T>
bool factor_of_size(T* a, Offset stride, PivotFloor<T> floor) {
  const auto entry = [=](int i, int j) SYMPLAN_LAMBDA {
    return a + (IsTransposed ? j + i * stride : i + j * stride);
  };
  T trace = a[0];
  SYMPLAN_UNROLL for (int j = 1; j < N; ++j) trace += *entry(j, j);
  const T least = floor.least(trace);

  T at[N][N], reciprocals[N], roots[N + 1] = {};
  bool is_clear = true;
  SYMPLAN_UNROLL for (int j = 0; j < N; ++j) {
    SYMPLAN_UNROLL for (int i = j; i < N; ++i) at[i][j] = *entry(i, j);
    const T bound = minus_product(least, -floor.of_entry, at[j][j]);
    SYMPLAN_UNROLL for (int p = 0; p < j; ++p) {
      const T unit = at[j][p] * reciprocals[p];
      SYMPLAN_UNROLL for (int i = j; i < N; ++i) at[i][j] = minus_product(at[i][j], at[i][p], unit);
      at[j][p] = unit;
    }
    reciprocals[j] = 1 / at[j][j];
    roots[j] = at[j][j];
    is_clear &= at[j][j] > bound;
  }
  if (!is_clear) return false;

  SYMPLAN_UNROLL for (int j = 0; j < N; j += 2) take_roots(roots[j], roots[j + 1]);
  SYMPLAN_UNROLL for (int j = 0; j < N; ++j) {
    *entry(j, j) = roots[j];
    SYMPLAN_UNROLL for (int i = j + 1; i < N; ++i) * entry(i, j) = at[i][j] * roots[j];
  }
  return true;
}

/// Without vectors, the front kernel is scalar code too.
template <class T>
constexpr int kLargestUnrolled = kLanes<T> > 1 ? 12 : 4;

template <class T>
UnrolledFactor<T> unrolled_for(Index size, bool is_transposed) {
  UnrolledFactor<T> code = nullptr;
  if (size >= 1 && size <= kLargestUnrolled<T>)
    with_size<kLargestUnrolled<T>>(size, [&]<int N>() SYMPLAN_LAMBDA {
      code = is_transposed ? &factor_of_size<N, true, T> : &factor_of_size<N, false, T>;
    });
  return code;
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
