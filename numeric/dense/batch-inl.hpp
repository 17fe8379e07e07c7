// Factors and solves small matrices with vectors across the batch.
#if defined(SYMPLAN_DENSE_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_DENSE_BATCH_INL
#undef SYMPLAN_DENSE_BATCH_INL
#else
#define SYMPLAN_DENSE_BATCH_INL
#endif

#include "numeric/dense/lanes-inl.hpp"
#include "numeric/kernels/front-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Notes the lanes in which every pivot is clear of doubt. A value that is not finite never is.
template <class T>
class PivotCheck {
 public:
  HWY_INLINE PivotCheck(PivotFloor<T> floor, Vector<T> trace)
      : share_(splat(floor.of_entry)),
        least_(hn::MulAdd(hn::Abs(trace), splat(floor.of_trace), splat(floor.least(0)))),
        clear_(hn::FirstN(Tag<T>(), kLanes<T>)) {}

  HWY_INLINE void operator()(Vector<T> pivot, Vector<T> entry) {
    clear_ = hn::And(clear_, hn::Gt(pivot, hn::MulAdd(entry, share_, least_)));
  }
  HWY_INLINE hn::Mask<Tag<T>> clear() const { return clear_; }

 private:
  Vector<T> share_, least_;
  hn::Mask<Tag<T>> clear_;
};

/// A triangle on the diagonal, in registers.
template <class T, int N>
struct Corner {
  Vector<T> at[N][N];
  Vector<T> inverses[N];  // of the factor's diagonal

  template <class Visit>
  HWY_INLINE void for_each(const Visit& visit) {
    SYMPLAN_UNROLL for (int j = 0; j < N; ++j) {
      SYMPLAN_UNROLL for (int i = j; i < N; ++i) visit(at[i][j], i, j);
    }
  }

  /// Calls found(j, d_j) for each pivot. The next one does not wait for its square root.
  template <class Found>
  HWY_INLINE void factor(const Found& found) {
    SYMPLAN_UNROLL for (int j = 0; j < N; ++j) {
      found(j, at[j][j]);
      const Vector<T> reciprocal = hn::Div(splat<T>(1), at[j][j]);
      at[j][j] = hn::Sqrt(at[j][j]);
      inverses[j] = hn::Mul(at[j][j], reciprocal);
      SYMPLAN_UNROLL for (int later = j + 1; later < N; ++later) {
        const Vector<T> unit = hn::Mul(at[later][j], reciprocal);
        SYMPLAN_UNROLL for (int i = later; i < N; ++i) {
          at[i][later] = hn::NegMulAdd(at[i][j], unit, at[i][later]);
        }
        at[later][j] = hn::Mul(unit, at[j][j]);
      }
    }
  }
};

/// Asks memory for a group of matrices, a little at a time.
template <class T>
class UpcomingGroup {
 public:
  HWY_INLINE UpcomingGroup(const Lower<T>& first, Index size)
      : whole_(first.data, kLanes<T> * size * first.stride),
        column_(first.data),
        stride_(first.stride),
        size_(size),
        columns_left_(kLanes<T> * size),
        is_upper_(first.is_transposed) {}

  /// Of long columns it takes only the triangle's part, which is under three quarters.
  HWY_INLINE void fetch_some() {
    if (size_ <= 2 * kPerLine) return whole_.fetch<kLines>();
    for (due_ += kLines * 3 / 4; due_ > 0 && columns_left_ > 0; --columns_left_) {
      const Index top = is_upper_ ? 0 : j_ & -kPerLine;
      for (Index i = is_upper_ ? j_ : size_ - 1; i >= top; i -= kPerLine, --due_)
        __builtin_prefetch(column_ + i);
      column_ += stride_;
      if (++j_ == size_) j_ = 0;
    }
  }

 private:
  static constexpr int kLines = 3 * sizeof(Vector<T>) / 8;
  static constexpr int kPerLine = kCacheLine / sizeof(T);

  Upcoming whole_;
  const T* column_;
  Offset stride_;
  Index size_, columns_left_, j_ = 0, due_ = 0;
  bool is_upper_;
};

/// Left-looking, by register tiles.
template <class T>
class GroupFactor {
 public:
  HWY_INLINE GroupFactor(LaneTriangles<T>& lanes, Index size, PivotFloor<T> floor)
      : lanes_(lanes), size_(size), check_(floor, trace()) {}

  /// Returns the lanes that are clear of doubt.
  HWY_INLINE hn::Mask<Tag<T>> run(UpcomingGroup<T>& next_group) {
    in_groups<kColumns>({0, size_}, [&]<int C>(Index j) SYMPLAN_LAMBDA {
      next_group.fetch_some();
      Corner<T, C> corner;
      factor_corner(corner, j);
      if constexpr (C == kColumns)
        in_groups<kRows>({j + C, size_}, [&]<int R>(Index i) SYMPLAN_LAMBDA {
          next_group.fetch_some();
          solve_tile<R>(i, j, corner.inverses);
        });
    });
    return check_.clear();
  }

 private:
  static constexpr int W = kLanes<T>;
  static constexpr int kRows = 3, kColumns = 4;

  HWY_INLINE Vector<T> trace() const {
    Vector<T> sum = zeros<T>();
    for (Index j = 0; j < size_; ++j) sum = hn::Add(sum, load(lanes_.cell(j, j)));
    return sum;
  }

  template <int C>
  HWY_INLINE void factor_corner(Corner<T, C>& corner, Index j) {
    T* rows[C];
    SYMPLAN_UNROLL for (int c = 0; c < C; ++c) rows[c] = lanes_.row(j + c);
    const Offset left = Offset{j} * W;
    corner.for_each([&](Vector<T>& v, int r, int c)
                        SYMPLAN_LAMBDA { v = load(rows[r] + left + c * W); });
    for (Offset p = 0; p < left; p += W)
      corner.for_each([&](Vector<T>& v, int r, int c) SYMPLAN_LAMBDA {
        v = hn::NegMulAdd(load(rows[r] + p), load(rows[c] + p), v);
      });
    corner.factor([&](int c, Vector<T> pivot)
                      SYMPLAN_LAMBDA { check_(pivot, load(rows[c] + left + c * W)); });
    corner.for_each([&](Vector<T>& v, int r, int c)
                        SYMPLAN_LAMBDA { store(v, rows[r] + left + c * W); });
  }

  template <int R>
  HWY_INLINE void solve_tile(Index i, Index j, const Vector<T>* inverses) {
    T *rows[R], *above[kColumns];
    SYMPLAN_UNROLL for (int r = 0; r < R; ++r) rows[r] = lanes_.row(i + r);
    SYMPLAN_UNROLL for (int c = 0; c < kColumns; ++c) above[c] = lanes_.row(j + c);
    const Offset left = Offset{j} * W;
    Tile<T, R, kColumns> tile;
    tile.for_each([&](Vector<T>& v, int r, int c)
                      SYMPLAN_LAMBDA { v = load(rows[r] + left + c * W); });
    for (Offset p = 0; p < left; p += W)
      tile.for_each([&](Vector<T>& v, int r, int c) SYMPLAN_LAMBDA {
        v = hn::NegMulAdd(load(rows[r] + p), load(above[c] + p), v);
      });
    tile.for_each([&](Vector<T>& v, int r, int c) SYMPLAN_LAMBDA {
      v = hn::Mul(v, inverses[c]);
      store(v, rows[r] + left + c * W);
      SYMPLAN_UNROLL for (int later = c + 1; later < kColumns; ++later) {
        tile.at[r][later] = hn::NegMulAdd(v, load(above[later] + left + c * W), tile.at[r][later]);
      }
    });
  }

  LaneTriangles<T>& lanes_;
  Index size_;
  PivotCheck<T> check_;
};

/// Size is an Index, or a constant for matrices whose loops would cost more than their arithmetic.
template <class T, class Size>
HWY_NOINLINE void factor_groups(const Lower<T> first, Size size, Extent matrices,
                                PivotFloor<T> floor, Deferral defer) {
  LaneTriangles<T> lanes;
  for_each_group<T>(matrices, defer, [&](const Offset* members) SYMPLAN_LAMBDA {
    lanes.move(first.as_const(), size, members);
    UpcomingGroup<T> next_group(first.in_batch(members[kLanes<T> - 1] + 1), size);
    const auto clear = GroupFactor<T>(lanes, size, floor).run(next_group);
    if (hn::AllTrue(Tag<T>(), clear)) lanes.move(first, size, members);
    return clear;
  });
}

template <class T>
void factor_batch(const Lower<T>& first, Extent matrices, PivotFloor<T> floor, Deferral defer) {
  constexpr int kLargestConstant = 4;
  if (kLanes<T> == 1 || first.size > kLargestConstant)
    return factor_groups(first, first.size, matrices, floor, defer);
  if constexpr (kLanes<T> != 1)
    with_size<kLargestConstant, 1>(first.size, [&]<int N>() SYMPLAN_LAMBDA {
      factor_groups(first, std::integral_constant<Index, N>(), matrices, floor, defer);
    });
}

/// Solves in place, and returns the lanes whose diagonal is positive and whose x is not in doubt.
template <class T>
HWY_INLINE hn::Mask<Tag<T>> solve_group(LaneTriangles<T>& lanes, Index size, T* x,
                                        T growth_weight) {
  constexpr int W = kLanes<T>;
  Vector<T> least_root = splat<T>(1), greatest_root = zeros<T>();
  Vector<T> greatest_b = zeros<T>(), sum_of_x = zeros<T>();
  for (Index i = 0; i < size; ++i) {
    const Vector<T> root = load(lanes.cell(i, i));
    const Vector<T> inverse = hn::Div(splat<T>(1), root);
    store(inverse, lanes.cell(i, i));
    least_root = hn::Min(least_root, root);
    greatest_root = hn::Max(greatest_root, root);
    Vector<T> rest = load(x + i * W);
    greatest_b = hn::Max(greatest_b, hn::Abs(rest));
    for (Index j = 0; j < i; ++j)
      rest = hn::NegMulAdd(load(lanes.cell(i, j)), load(x + j * W), rest);
    store(hn::Mul(rest, inverse), x + i * W);
  }
  for (Index i = size - 1; i >= 0; --i) {
    const Vector<T> known = hn::Mul(load(x + i * W), load(lanes.cell(i, i)));
    store(known, x + i * W);
    sum_of_x = hn::Add(sum_of_x, hn::Abs(known));
    for (Index j = 0; j < i; ++j)
      store(hn::NegMulAdd(load(lanes.cell(i, j)), known, load(x + j * W)), x + j * W);
  }
  const Vector<T> weight = hn::Mul(hn::Mul(greatest_root, greatest_root), splat(growth_weight));
  return hn::And(hn::Gt(least_root, zeros<T>()), hn::Le(hn::Mul(sum_of_x, weight), greatest_b));
}

template <class T>
void solve_batch(const Lower<const T>& first, Extent matrices, const BatchColumns<T>& columns,
                 T growth_weight, Deferral defer) {
  LaneTriangles<T> lanes;
  alignas(kCacheLine) T x[kLargestInLanes * kLanes<T>];
  const auto unknown = [&](Offset i) SYMPLAN_LAMBDA { return x + i * kLanes<T>; };
  for_each_group<T>(matrices, defer, [&](const Offset* members) SYMPLAN_LAMBDA {
    lanes.move(first, first.size, members);
    LaneArrays<const T>(columns.b, columns.b_stride, members).move(0, {0, first.size}, unknown);
    const auto clear = solve_group(lanes, first.size, x, growth_weight);
    if (hn::AllTrue(Tag<T>(), clear))
      LaneArrays<T>(columns.x, columns.x_stride, members).move(0, {0, first.size}, unknown);
    return clear;
  });
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
