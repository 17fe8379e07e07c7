// Solves for many columns: vectors run across the columns, which are stored side by side.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/solve_many.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/column_moves-inl.hpp"
#include "numeric/kernels/entry_points-inl.hpp"
#include "numeric/kernels/solve_steps-inl.hpp"
#include "numeric/kernels/upcoming-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T, int Vectors>
struct ManyColumns : ColumnMoves<T, Vectors * kLanes<T>> {
  static constexpr int W = kLanes<T>;
  // The unknowns that are summed in registers at once.
  static constexpr int kGroup = std::min(4, (kRegisters - 4) / Vectors);
  static constexpr Offset kAhead = 2048 / sizeof(T);

  struct Row {
    static constexpr Offset kWidth = Vectors * W;
    Vector<T> parts[Vectors];

    template <class Part>
    static HWY_INLINE Row of(const Part& part) {
      Row row;
      SYMPLAN_UNROLL for (int v = 0; v < Vectors; ++v) row.parts[v] = part(v);
      return row;
    }
    static HWY_INLINE Row at(const T* place) {
      return of([&](int v) SYMPLAN_LAMBDA { return load(place + v * W); });
    }
    HWY_INLINE void write(T* place) const {
      SYMPLAN_UNROLL for (int v = 0; v < Vectors; ++v) store(parts[v], place + v * W);
    }
    HWY_INLINE Row plus(const Row& other) const {
      return of([&](int v) SYMPLAN_LAMBDA { return hn::Add(parts[v], other.parts[v]); });
    }
    HWY_INLINE Row minus(T factor, const Row& other) const {
      return of([&](int v) SYMPLAN_LAMBDA {
        return hn::NegMulAdd(splat(factor), other.parts[v], parts[v]);
      });
    }
    HWY_INLINE Row times(T factor) const {
      return of([&](int v) SYMPLAN_LAMBDA { return hn::Mul(splat(factor), parts[v]); });
    }
  };

  // The rows are already there, but far from the processor, and will be used in no order.
  static void load_pivots(const SolveContext<T>& /*context*/, Range pivots, T* area) {
    for (Offset at = 0; at < pivots.size() * Row::kWidth; at += kCacheLine / sizeof(T))
      __builtin_prefetch(area + at, 0, 2);
  }

  static void scale(T* unknowns, const T* factors, Index count) {
    for (Index j = 0; j < count; ++j, unknowns += Row::kWidth)
      Row::at(unknowns).times(factors[j]).write(unknowns);
  }

  static HWY_INLINE void forward_front(Panel<const T> panel, Index count, ListedRows rows, T* y,
                                       T* area) {
    forward_square(panel, y);
    forward_rows({panel.sliver(panel.end_of_pivots()), panel.width}, count, rows, y, area);
  }

  static HWY_INLINE void backward_front(Panel<const T> panel, Index count, ListedRows rows, T* y,
                                        const T* area) {
    backward_rows({panel.sliver(panel.end_of_pivots()), panel.width}, count, rows, y, area);
    backward_square(panel, y);
  }

  static HWY_NOINLINE void forward_square(Panel<const T> panel, T* y) {
    in_groups<kGroup>({0, panel.width}, [&]<int G>(Index j) SYMPLAN_LAMBDA {
      Group<G> group(y, AdjacentRows{0}, j);
      group.subtract_product(panel, j, j, y);
      group.finish_forward(panel, j);
      group.write(y, AdjacentRows{0}, j);
    });
  }

  template <class Rows>
  static HWY_INLINE void forward_rows(Panel<const T> panel, Index count, Rows rows, const T* y,
                                      T* area) {
    in_groups<kGroup>({0, count}, [&]<int G>(Index i) SYMPLAN_LAMBDA {
      Group<G> group(area, rows, i);
      group.subtract_product(panel, i, panel.width, y);
      group.write(area, rows, i);
    });
  }

  static HWY_NOINLINE void backward_square(Panel<const T> panel, T* y) {
    in_groups_reversed<kGroup>({0, panel.width}, [&]<int G>(Index j) SYMPLAN_LAMBDA {
      Group<G> group(y, AdjacentRows{0}, j);
      if (G == kGroup)
        group.subtract_transposed(panel, j, {j + G, panel.width}, AdjacentRows{0}, y);
      group.finish_backward(panel, j);
      group.write(y, AdjacentRows{0}, j);
    });
  }

  template <class Rows>
  static HWY_INLINE void backward_rows(Panel<const T> panel, Index count, Rows rows, T* y,
                                       const T* area) {
    // Columns cut across the memory of a panel, so the one before it is fetched meanwhile.
    const Offset cells = Offset{panel.width} * (count + panel.width);
    Upcoming upcoming(panel.cells - cells - kAhead, cells + kAhead);
    in_groups_reversed<kGroup>({0, panel.width}, [&]<int G>(Index j) SYMPLAN_LAMBDA {
      Group<G> group(y, AdjacentRows{0}, j);
      group.subtract_transposed(panel, j, {0, count}, rows, area, &upcoming);
      group.write(y, AdjacentRows{0}, j);
    });
  }

 private:
  // G unknowns, in registers.
  template <int G>
  class Group {
   public:
    template <class Rows>
    HWY_INLINE Group(const T* area, Rows rows, Offset first) {
      SYMPLAN_UNROLL for (int g = 0; g < G; ++g) {
        unknowns_[g] = Row::at(area + rows[first + g] * Row::kWidth);
      }
    }

    template <class Rows>
    HWY_INLINE void write(T* area, Rows rows, Offset first) const {
      SYMPLAN_UNROLL for (int g = 0; g < G; ++g) {
        unknowns_[g].write(area + rows[first + g] * Row::kWidth);
      }
    }

    // Subtracts the first columns of rows i to i + G - 1 of L, times y.
    HWY_INLINE void subtract_product(Panel<const T> panel, Index i, Index columns, const T* y) {
      const T* rows[G];
      SYMPLAN_UNROLL for (int g = 0; g < G; ++g) rows[g] = panel.row(i + g);
      const T* const ahead = rows[G - 1] + std::max(kAhead, panel.sliver_step());
      for (Offset at = 0; at < columns * W; at += W) {
        __builtin_prefetch(ahead + at);
        subtract([&](int g) SYMPLAN_LAMBDA { return rows[g][at]; }, y + at * Vectors);
      }
    }

    // Subtracts columns j to j + G - 1 of some rows of L, transposed, times those rows' unknowns.
    template <class Rows>
    HWY_INLINE void subtract_transposed(Panel<const T> panel, Index j, Range range, Rows rows,
                                        const T* area, Upcoming* upcoming = nullptr) {
      const auto take = [&](const T* row, Offset i) SYMPLAN_LAMBDA {
        subtract([&](int g) SYMPLAN_LAMBDA { return row[g * W]; }, area + rows[i] * Row::kWidth);
      };
      Offset i = range.begin;
      for (; i < range.end && i % W != 0; ++i) take(panel.row(i) + j * W, i);
      const T* sliver = panel.row(i) + j * W;
      for (; i + W <= range.end; i += W, sliver += panel.sliver_step()) {
        if (upcoming != nullptr) upcoming->fetch<divide_up<int>(G * W * sizeof(T), kCacheLine)>();
#pragma GCC unroll 4
        for (int lane = 0; lane < W; ++lane) take(sliver + lane, i + lane);
      }
#pragma GCC unroll 1
      for (; i < range.end; ++i, ++sliver) take(sliver, i);
    }

    HWY_INLINE void finish_forward(Panel<const T> panel, Index j) {
      SYMPLAN_UNROLL for (int c = 0; c < G; ++c) {
        SYMPLAN_UNROLL for (int i = c + 1; i < G; ++i) {
          unknowns_[i] = unknowns_[i].minus(panel.row(j + i)[(j + c) * W], unknowns_[c]);
        }
      }
    }

    HWY_INLINE void finish_backward(Panel<const T> panel, Index j) {
      SYMPLAN_UNROLL for (int i = G - 1; i > 0; --i) {
        SYMPLAN_UNROLL for (int c = i - 1; c >= 0; --c) {
          unknowns_[c] = unknowns_[c].minus(panel.row(j + i)[(j + c) * W], unknowns_[i]);
        }
      }
    }

   private:
    template <class Factor>
    HWY_INLINE void subtract(const Factor& factor, const T* known) {
      SYMPLAN_UNROLL for (int v = 0; v < Vectors; ++v) {
        const Vector<T> part = load(known + v * W);
        SYMPLAN_UNROLL for (int g = 0; g < G; ++g) {
          unknowns_[g].parts[v] = hn::NegMulAdd(splat(factor(g)), part, unknowns_[g].parts[v]);
        }
      }
    }

    Row unknowns_[G];
  };
};

}  // namespace

template <class T, int Vectors>
void run_solve_step_for_many(const SolveContext<T>& context, const symbolic::SolveStep& step) {
  if constexpr (Vectors <= kMostRowVectors<T>)
    SolveStepRunner<T, ManyColumns<T, Vectors>>(context, step).run();
}

template void run_solve_step_for_many<double, 1>(const SolveContext<double>&,
                                                 const symbolic::SolveStep&);
template void run_solve_step_for_many<double, 2>(const SolveContext<double>&,
                                                 const symbolic::SolveStep&);
template void run_solve_step_for_many<double, 4>(const SolveContext<double>&,
                                                 const symbolic::SolveStep&);
template void run_solve_step_for_many<float, 1>(const SolveContext<float>&,
                                                const symbolic::SolveStep&);
template void run_solve_step_for_many<float, 2>(const SolveContext<float>&,
                                                const symbolic::SolveStep&);
template void run_solve_step_for_many<float, 4>(const SolveContext<float>&,
                                                const symbolic::SolveStep&);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
