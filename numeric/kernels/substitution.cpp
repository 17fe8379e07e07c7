// Triangular solves: one task of a symbolic::Substitution, for one column.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/substitution.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/entry_points-inl.hpp"
#include "symbolic/triangular/blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::kLongestUnrolledRow;
using symbolic::Substitution;

#ifndef TAHEAD
#define TAHEAD 1024
#endif
#ifndef RAHEAD
#define RAHEAD 0
#endif

template <class T, class Distance>
class TaskSolver {
 public:
  HWY_INLINE TaskSolver(const Substitution& plan, const Substitution::Cursor& start,
                        const Distance* distances, const T* cells, const T* b, T* x)
      : unknowns_(plan.unknowns.data() + start.block),
        lengths_(plan.lengths.data() + start.length),
        distances_(distances + start.distance),
        cells_(cells + start.cell),
        b_(b),
        x_(x),
        bias_(plan.bias),
        direction_(plan.order.is_reversed ? -1 : 1) {}

  /// Returns whether all that it found is finite.
  HWY_INLINE bool run(std::span<const symbolic::RowBatch> batches) {
    for (const symbolic::RowBatch batch : batches)
      with_size<kLongestUnrolledRow + symbolic::kTallestBlock, 0>(
          batch.kind, [&]<int Kind>() SYMPLAN_LAMBDA {
            const Index* const end = unknowns_ + batch.blocks;
            do {
              if constexpr (Kind <= kLongestUnrolledRow)
                solve_short_row<Kind>(*unknowns_);
              else
                solve_block<Kind - kLongestUnrolledRow>(*unknowns_);
            } while (++unknowns_ != end);
          });
    return check_.passed();
  }

 private:
  static constexpr Offset kAhead = TAHEAD / sizeof(T);

  // Where the distances of a block count from.
  HWY_INLINE const T* origin(Offset unknown) const { return x_ + (unknown - bias_); }

  HWY_INLINE void finish(Offset unknown, T value) { x_[unknown] = check_.scalar(value); }

  // The unknown that was found last enters last.
  template <int N>
  HWY_INLINE void solve_short_row(Offset unknown) {
    const T* const known = origin(unknown);
    if (TAHEAD) __builtin_prefetch(cells_ + kAhead);
    if (RAHEAD) {
      __builtin_prefetch(b_ + unknown + RAHEAD);
      __builtin_prefetch(x_ + unknown + RAHEAD);
    }
    T rest = b_[unknown];
    SYMPLAN_UNROLL for (int p = 0; p < N; ++p) rest =
        minus_product(rest, cells_[p], known[distances_[p]]);
    finish(unknown, rest * cells_[N]);
    cells_ += N + 1;
    distances_ += N;
  }

  template <int H>
  HWY_INLINE void solve_block(Offset unknown) {
    T rests[H];
    multiply_left<H>(origin(unknown), rests);
    SYMPLAN_UNROLL for (int h = 0; h < H; ++h) {
      T rest = b_[unknown + h * direction_] - rests[h];
      SYMPLAN_UNROLL for (int p = 0; p < h; ++p) rest = minus_product(rest, cells_[p], rests[p]);
      finish(unknown + h * direction_, rests[h] = rest * cells_[h]);
      cells_ += h + 1;
    }
  }

  // A column of three is loaded as four; the square after the last one takes the overhang.
  template <int H>
  HWY_INLINE void multiply_left(const T* known, T* products) {
    using Part = hn::CappedTag<T, H == 3 ? 4 : H>;
    constexpr int kPartLanes = hn::MaxLanes(Part());
    constexpr int kParts = divide_up(H, kPartLanes);
    constexpr int kUnit = symbolic::length_unit(H);
    const Part part;

    hn::Vec<Part> sums[4][kParts];
    SYMPLAN_UNROLL for (int k = 0; k < 4 * kParts; ++k) sums[k / kParts][k % kParts] =
        hn::Zero(part);
    const auto take = [&]<int Columns>() SYMPLAN_LAMBDA {
      SYMPLAN_UNROLL for (int at = 0; at < Columns * H; at += kCacheLine / sizeof(T)) {
        if (TAHEAD) __builtin_prefetch(cells_ + at + kAhead);
      }
      SYMPLAN_UNROLL for (int k = 0; k < Columns * kParts; ++k) {
        const int p = k / kParts, v = k % kParts;
        sums[p][v] = hn::MulAdd(hn::LoadU(part, cells_ + p * H + v * kPartLanes),
                                hn::Set(part, known[distances_[p]]), sums[p][v]);
      }
      cells_ += Columns * H;
      distances_ += Columns;
    };
    const Index length = *lengths_++;
    const Distance* const end = distances_ + length;
    if (kUnit == 2 && length % 4 != 0) take.template operator()<2>();
    while (distances_ != end) take.template operator()<4>();

    T lanes[kParts * kPartLanes];
    SYMPLAN_UNROLL for (int v = 0; v < kParts; ++v) {
      hn::StoreU(hn::Add(hn::Add(sums[0][v], sums[1][v]), hn::Add(sums[2][v], sums[3][v])), part,
                 lanes + v * kPartLanes);
    }
    SYMPLAN_UNROLL for (int h = 0; h < H; ++h) products[h] = lanes[h];
  }

  const Index* unknowns_;
  const Index* lengths_;
  const Distance* distances_;
  const T* cells_;
  const T* b_;
  T* x_;
  Offset bias_;
  Offset direction_;
  FiniteCheck<T> check_;
};

}  // namespace

template <class T>
bool substitute(const Substitution& plan, Index task, const T* cells, const T* b, T* x) {
  const Substitution::Cursor& start = plan.cursors[task];
  const auto batches = slice(plan.batches, Range{start.batch, plan.cursors[task + 1].batch});
  if (plan.wide_distances.empty())
    return TaskSolver(plan, start, plan.narrow_distances.data(), cells, b, x).run(batches);
  return TaskSolver(plan, start, plan.wide_distances.data(), cells, b, x).run(batches);
}

template bool substitute(const Substitution&, Index, const double*, const double*, double*);
template bool substitute(const Substitution&, Index, const float*, const float*, float*);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
