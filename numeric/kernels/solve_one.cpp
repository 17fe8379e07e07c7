// Solves for one column: vectors run down the rows of a sliver.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/solve_one.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/entry_points-inl.hpp"
#include "numeric/kernels/solve_steps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
struct OneColumn {
  static constexpr int W = kLanes<T>;
  // Up to this width, a front's unknowns stay in registers.
  static constexpr int kNarrow = 8;
  static constexpr int kSliversAtOnce = 4;
  // L is read once, in a straight line, and is fetched this far ahead.
  static constexpr Offset kAhead = 1024 / sizeof(T);

  struct Row {
    static constexpr int kWidth = 1;
    T value;

    static HWY_INLINE Row at(const T* place) { return {*place}; }
    HWY_INLINE void write(T* place) const { *place = value; }
    HWY_INLINE Row plus(Row other) const { return {value + other.value}; }
    HWY_INLINE Row minus(T factor, Row other) const {
      return {minus_product(value, factor, other.value)};
    }
    HWY_INLINE Row times(T factor) const { return {factor * value}; }
  };

  // Each cluster fetches its own entries of b, for threads would fight over scattered writes.
  static T load_rows(const SolveContext<T>& context, Range rows) {
    return survey<LargestMagnitude>(context.b.data() + rows.begin, rows.size()).value();
  }

  static void load_pivots(const SolveContext<T>& context, Range pivots, T* area) {
    copy_listed(context.b.data(),
                context.numbering.row_of_pivot.subspan(pivots.begin, pivots.size()), area);
  }

  static T store_rows(const SolveContext<T>& context, Range rows) {
    T* const x = context.x.data() + rows.begin;
    copy_listed(context.areas, context.numbering.place_of_row.subspan(rows.begin, rows.size()), x);
    return survey<LargestMagnitude>(x, rows.size()).value();
  }

  static void scale(T* HWY_RESTRICT unknowns, const T* HWY_RESTRICT factors, Index count) {
    for (Index j = 0; j < count; ++j) unknowns[j] *= factors[j];
  }

  static HWY_INLINE void forward_front(Panel<const T> panel, Index count, ListedRows rows, T* y,
                                       T* area) {
    if (panel.width <= kNarrow)
      return with_size<kNarrow>(panel.width, [&]<int K>() SYMPLAN_LAMBDA {
        forward_narrow<K>(panel.cells, count, rows, y, area);
      });
    forward_square(panel, y);
    forward_rows({panel.sliver(panel.end_of_pivots()), panel.width}, count, rows, y, area);
  }

  static HWY_INLINE void backward_front(Panel<const T> panel, Index count, ListedRows rows, T* y,
                                        const T* area) {
    if (panel.width <= kNarrow)
      return with_size<kNarrow>(panel.width, [&]<int K>() SYMPLAN_LAMBDA {
        backward_narrow<K>(panel.cells, count, rows, y, area);
      });
    Sums sums(panel.width);
    sums.add_rows({panel.sliver(panel.end_of_pivots()), panel.width}, count, rows, area);
    sums.finish_square(panel, y);
  }

  static HWY_INLINE void forward_square(Panel<const T> panel, T* y) {
    in_groups<W>({0, panel.width}, [&]<int C>(Index j) SYMPLAN_LAMBDA {
      const T* const sliver = panel.row(j);
      alignas(kCacheLine) T rest[W];
      store(hn::Sub(load(y + j), times<W>(sliver, y, j)), rest);
      forward_triangle<C>({sliver + j * W, C}, rest);
      SYMPLAN_UNROLL for (int c = 0; c < C; ++c) y[j + c] = rest[c];
    });
  }

  template <class Rows>
  static HWY_INLINE void forward_rows(Panel<const T> panel, Index count, Rows rows, const T* y,
                                      T* area) {
    for (Index row = 0; row < count; row += W)
      subtract(times<1>(panel.row(row), y, panel.width), rows, row, area);
  }

  static void backward_square(Panel<const T> panel, T* y) {
    Sums(panel.width).finish_square(panel, y);
  }

  static void backward_rows(Panel<const T> panel, Index count, AdjacentRows rows, T* y,
                            const T* area) {
    Sums sums(panel.width);
    sums.add_rows(panel, count, rows, area);
    for (Index p = 0; p < panel.width; ++p) y[p] -= sums.total(p);
  }

 private:
  template <int Vectors>
  static HWY_INLINE void prefetch(const T* first) {
    SYMPLAN_UNROLL for (int v = 0; v < Vectors; v += kVectorsPerLine<T>)
        __builtin_prefetch(first + v * W);
  }

  static HWY_INLINE void copy_listed(const T* from, std::span<const Index> places, T* to) {
    const Index* const end = places.data() + places.size();
    const Index* next = places.data();
#pragma GCC unroll 4
    for (; end - next >= 2; next += 2, to += 2) {
      const auto [first, second] = pair_at(next);
      const T values[] = {from[first], from[second]};
      std::memcpy(to, values, sizeof(values));
    }
    if (next != end) *to = from[*next];
  }

  static HWY_INLINE void subtract(Vector<T> sums, ListedRows rows, Index first, T* area) {
    alignas(kCacheLine) T lanes[W];
    store(sums, lanes);
    SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) area[rows[Offset{first} + lane]] -=
        lanes[lane];
  }

  static HWY_INLINE void subtract(Vector<T> sums, AdjacentRows rows, Index first, T* area) {
    store(hn::Sub(load(area + rows[first]), sums), area + rows[first]);
  }

  static HWY_INLINE Vector<T> fetch(ListedRows rows, Index first, const T* area) {
    alignas(kCacheLine) T lanes[W];
    SYMPLAN_UNROLL for (int lane = 0; lane < W; ++lane) lanes[lane] =
        area[rows[Offset{first} + lane]];
    return load(lanes);
  }

  static HWY_INLINE Vector<T> fetch(AdjacentRows rows, Index first, const T* area) {
    return load(area + rows[first]);
  }

  // A sliver times y. The depth is known to be a multiple of Unit.
  template <int Unit>
  static HWY_INLINE Vector<T> times(const T* sliver, const T* y, Index depth) {
    Vector<T> sums[4] = {zeros<T>(), zeros<T>(), zeros<T>(), zeros<T>()};
    const T* const end = y + depth;
    for (; end - y >= 4; y += 4, sliver += 4 * W) {
      prefetch<4>(sliver + kAhead);
      SYMPLAN_UNROLL for (int p = 0; p < 4; ++p) {
        sums[p] = hn::MulAdd(load(sliver + p * W), splat(y[p]), sums[p]);
      }
    }
    if constexpr (Unit % 4 != 0) {
      prefetch<3>(sliver + kAhead);
      SYMPLAN_UNROLL for (int p = 0; p < 3; ++p) {
        if (p < end - y) sums[p] = hn::MulAdd(load(sliver + p * W), splat(y[p]), sums[p]);
      }
    }
    return hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
  }

  template <int K>
  static HWY_INLINE void forward_triangle(Panel<const T> square, T* y) {
    SYMPLAN_UNROLL for (int c = 0; c < K; ++c) {
      SYMPLAN_UNROLL for (int i = c + 1; i < K; ++i) {
        y[i] = minus_product(y[i], square.row(i)[c * W], y[c]);
      }
    }
  }

  template <int K>
  static HWY_INLINE void backward_triangle(Panel<const T> square, T* y) {
    SYMPLAN_UNROLL for (int i = K - 1; i > 0; --i) {
      SYMPLAN_UNROLL for (int c = i - 1; c >= 0; --c) {
        y[c] = minus_product(y[c], square.row(i)[c * W], y[i]);
      }
    }
  }

  template <int K>
  static HWY_INLINE void forward_narrow(const T* cells, Index count, ListedRows rows, T* y,
                                        T* area) {
    T known[K];
    SYMPLAN_UNROLL for (int c = 0; c < K; ++c) known[c] = y[c];
    forward_triangle<K>({cells, K}, known);
    SYMPLAN_UNROLL for (int c = 1; c < K; ++c) y[c] = known[c];

    const T* sliver = cells + round_up(K, W) * K;
    prefetch<divide_up(K, W) * K>(cells + kAhead);
    for (Index row = 0; row < count; row += W, sliver += K * W) {
      Vector<T> sum = hn::Mul(load(sliver), splat(known[0]));
      prefetch<K>(sliver + kAhead);
      SYMPLAN_UNROLL for (int c = 1; c < K; ++c) {
        sum = hn::MulAdd(load(sliver + c * W), splat(known[c]), sum);
      }
      subtract(sum, rows, row, area);
    }
  }

  template <int K>
  static HWY_INLINE void backward_narrow(const T* cells, Index count, ListedRows rows, T* y,
                                         const T* area) {
    Vector<T> sums[K];
    SYMPLAN_UNROLL for (int c = 0; c < K; ++c) sums[c] = zeros<T>();
    for (Index row = round_up(count, W) - W; row >= 0; row -= W) {
      const T* const sliver = cells + (round_up(K, W) + row) * K;
      const Vector<T> known = fetch(rows, row, area);
      prefetch<K>(sliver - kAhead);
      SYMPLAN_UNROLL for (int c = 0; c < K; ++c) {
        sums[c] = hn::MulAdd(load(sliver + c * W), known, sums[c]);
      }
    }
    prefetch<divide_up(K, W) * K>(cells - kAhead);
    T rest[K];
    SYMPLAN_UNROLL for (int c = 0; c < K; ++c) rest[c] = y[c] - sum_of_lanes<T>(sums[c]);
    backward_triangle<K>({cells, K}, rest);
    SYMPLAN_UNROLL for (int c = 0; c < K; ++c) y[c] = rest[c];
  }

  // L^T x for each column of a panel, with the lanes not yet added together.
  class Sums {
   public:
    HWY_INLINE explicit Sums(Index width) {
      for (Index p = 0; p < width; ++p) store(zeros<T>(), lanes_[p]);
    }

    HWY_INLINE T total(Index p) const { return sum_of_lanes<T>(load(lanes_[p])); }

    template <class Rows>
    HWY_INLINE void add_rows(Panel<const T> panel, Index count, Rows rows, const T* area) {
      in_groups_reversed<kSliversAtOnce>(
          {0, divide_up(count, W)}, [&]<int R>(Index s) SYMPLAN_LAMBDA {
            Vector<T> known[R];
            SYMPLAN_UNROLL for (int r = 0; r < R; ++r) known[r] = fetch(rows, (s + r) * W, area);
            add_slivers<R>(panel.sliver(s), panel.sliver_step(), known, panel.width);
          });
    }

    HWY_INLINE void finish_square(Panel<const T> panel, T* y) {
      in_groups_reversed<W>({0, panel.width}, [&]<int C>(Index j) SYMPLAN_LAMBDA {
        const T* const sliver = panel.row(j);
        alignas(kCacheLine) T rest[W] = {};
        SYMPLAN_UNROLL for (int c = 0; c < C; ++c) rest[c] = y[j + c] - total(j + c);
        backward_triangle<C>({sliver + j * W, C}, rest);
        SYMPLAN_UNROLL for (int c = 0; c < C; ++c) y[j + c] = rest[c];
        const Vector<T> known = load(rest);
        add_slivers<1>(sliver, 0, &known, j);
      });
    }

   private:
    template <int R>
    HWY_INLINE void add_slivers(const T* sliver, Offset step, const Vector<T>* known, Index width) {
      const T* ahead = sliver + (R - 1) * step + width * W - std::max(kAhead, R * step);
#pragma GCC unroll 2
      for (Offset p = width - 1; p >= 0; --p) {
        Vector<T> sum = load(lanes_[p]);
        prefetch<R>(ahead -= R * W);
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) {
          sum = hn::MulAdd(load(sliver + r * step + p * W), known[r], sum);
        }
        store(sum, lanes_[p]);
      }
    }

    alignas(kCacheLine) T lanes_[symbolic::kLargestTile][W];
  };
};

}  // namespace

template <class T>
void run_solve_step_for_one(const SolveContext<T>& context, const symbolic::SolveStep& step) {
  SolveStepRunner<T, OneColumn<T>>(context, step).run();
}

template void run_solve_step_for_one(const SolveContext<double>&, const symbolic::SolveStep&);
template void run_solve_step_for_one(const SolveContext<float>&, const symbolic::SolveStep&);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
