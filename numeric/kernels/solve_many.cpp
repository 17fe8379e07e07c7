// Solves for many columns: vectors run across the columns, which are stored side by side.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/solve_many.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/entry_points-inl.hpp"
#include "numeric/kernels/solve_steps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T, int Vectors>
struct ManyColumns {
  static constexpr int W = kLanes<T>;
  // The unknowns that are summed in registers at once. They lie in one sliver.
  static constexpr int kGroup = std::min({W, 4, kRegisters / 2 / Vectors});
  static constexpr int kRowsPerMove = 8;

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

  // Whole cache lines move at both ends: a few rows of each column, and every column of each row.
  static void load_rows(const SolveContext<T>& context, Range rows) {
    const MatrixView<const T> b = context.b;
    for_each_row_group(context, rows, [&]<int R>(Index first, T* const(&places)[R]) SYMPLAN_LAMBDA {
      for (Offset column = 0; column < b.columns(); ++column) {
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) places[r][column] = b(first + r, column);
      }
      for (Offset column = b.columns(); column < Row::kWidth; ++column) {
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) places[r][column] = 0;
      }
    });
  }

  static void load_pivots(const SolveContext<T>& /*context*/, Range /*pivots*/, T* /*area*/) {}

  static void store_rows(const SolveContext<T>& context, Range rows) {
    const MatrixView<T> x = context.x;
    for_each_row_group(context, rows, [&]<int R>(Index first, T* const(&places)[R]) SYMPLAN_LAMBDA {
      for (Offset column = 0; column < x.columns(); ++column) {
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) x(first + r, column) = places[r][column];
      }
    });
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
      group.subtract_product(panel.row(j), j, y);
      group.finish_forward(panel.row(j) + j * W);
      group.write(y, AdjacentRows{0}, j);
    });
  }

  template <class Rows>
  static HWY_INLINE void forward_rows(Panel<const T> panel, Index count, Rows rows, const T* y,
                                      T* area) {
    in_groups<kGroup>({0, count}, [&]<int G>(Index i) SYMPLAN_LAMBDA {
      Group<G> group(area, rows, i);
      group.subtract_product(panel.row(i), panel.width, y);
      group.write(area, rows, i);
    });
  }

  static HWY_NOINLINE void backward_square(Panel<const T> panel, T* y) {
    in_groups_reversed<kGroup>({0, panel.width}, [&]<int G>(Index j) SYMPLAN_LAMBDA {
      Group<G> group(y, AdjacentRows{0}, j);
      if (G == kGroup) group.subtract_transposed(panel, j, {j + G, panel.width}, AdjacentRows{0}, y);
      group.finish_backward(panel.row(j) + j * W);
      group.write(y, AdjacentRows{0}, j);
    });
  }

  template <class Rows>
  static HWY_INLINE void backward_rows(Panel<const T> panel, Index count, Rows rows, T* y,
                                       const T* area) {
    in_groups_reversed<kGroup>({0, panel.width}, [&]<int G>(Index j) SYMPLAN_LAMBDA {
      Group<G> group(y, AdjacentRows{0}, j);
      group.subtract_transposed(panel, j, {0, count}, rows, area);
      group.write(y, AdjacentRows{0}, j);
    });
  }

 private:
  template <class Move>
  static HWY_INLINE void for_each_row_group(const SolveContext<T>& context, Range rows,
                                            const Move& move) {
    const Index* const place_of = context.maps.place_of_unknown.data();
    const auto group = [&]<int R>(Index first) SYMPLAN_LAMBDA {
      T* places[R];
      SYMPLAN_UNROLL for (int r = 0; r < R; ++r) {
        places[r] = context.areas + place_of[first + r] * Row::kWidth;
        const T* const later = context.areas + place_of[std::min(first + r + 2 * R, rows.end - 1)] * Row::kWidth;
        __builtin_prefetch(later);
        __builtin_prefetch(later + Row::kWidth - 1);
      }
      move.template operator()<R>(first, places);
    };
    Index first = rows.begin;
    for (; first + kRowsPerMove <= rows.end; first += kRowsPerMove)
      group.template operator()<kRowsPerMove>(first);
    for (; first < rows.end; ++first) group.template operator()<1>(first);
  }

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

    // Subtracts G rows of L times y.
    HWY_INLINE void subtract_product(const T* rows, Index depth, const T* y) {
#pragma GCC unroll 2
      for (const T* const end = rows + depth * W; rows != end; rows += W, y += Row::kWidth) {
        __builtin_prefetch(rows + 256);
        subtract(rows, 1, Row::at(y));
      }
    }

    // Subtracts columns j to j + G - 1 of some rows of L, transposed, times those rows' unknowns.
    template <class Rows>
    HWY_INLINE void subtract_transposed(Panel<const T> panel, Index j, Range range, Rows rows,
                                        const T* area) {
      // Runs of kGroup rows lie in one sliver, and the last reaches into its padding of zeros.
      for (Offset i = range.begin; i < range.end; i += kGroup) {
        const T* const factors = panel.row(i) + j * W;
        __builtin_prefetch(factors - 2 * G * W);
        SYMPLAN_UNROLL for (int g = 0; g < kGroup; ++g) {
          subtract(factors + g, W, Row::at(area + rows[i + g] * Row::kWidth));
        }
      }
    }

    HWY_INLINE void finish_forward(const T* square) {
      SYMPLAN_UNROLL for (int c = 0; c < G; ++c) {
        SYMPLAN_UNROLL for (int i = c + 1; i < G; ++i) {
          unknowns_[i] = unknowns_[i].minus(square[c * W + i], unknowns_[c]);
        }
      }
    }

    HWY_INLINE void finish_backward(const T* square) {
      SYMPLAN_UNROLL for (int i = G - 1; i > 0; --i) {
        SYMPLAN_UNROLL for (int c = i - 1; c >= 0; --c) {
          unknowns_[c] = unknowns_[c].minus(square[c * W + i], unknowns_[i]);
        }
      }
    }

   private:
    HWY_INLINE void subtract(const T* factors, int step, const Row& known) {
      SYMPLAN_UNROLL for (int g = 0; g < G; ++g) {
        unknowns_[g] = unknowns_[g].minus(factors[g * step], known);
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

using symbolic::SolveStep;
template void run_solve_step_for_many<double, 1>(const SolveContext<double>&, const SolveStep&);
template void run_solve_step_for_many<double, 2>(const SolveContext<double>&, const SolveStep&);
template void run_solve_step_for_many<double, 4>(const SolveContext<double>&, const SolveStep&);
template void run_solve_step_for_many<float, 1>(const SolveContext<float>&, const SolveStep&);
template void run_solve_step_for_many<float, 2>(const SolveContext<float>&, const SolveStep&);
template void run_solve_step_for_many<float, 4>(const SolveContext<float>&, const SolveStep&);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
