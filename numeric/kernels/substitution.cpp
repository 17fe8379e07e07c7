// Triangular solves: one task of a symbolic::Substitution, for one column.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/substitution.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/entry_points-inl.hpp"
#include "numeric/kernels/short_sum-inl.hpp"
#include "symbolic/triangular/substitution.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::kLongRow;
using symbolic::kQuad;
using symbolic::Substitution;

// For a plan that is in memory, it pays to fetch ahead and to check x as it is found.
template <class T, class Distance, bool InMemory>
class TaskSolver {
 public:
  HWY_INLINE TaskSolver(const Substitution& plan, const Substitution::Cursor& start,
                        const Distance* distances, const T* cells, const T* b, T* x)
      : unknowns_(plan.unknowns.data() + start.block),
        unknowns_end_(plan.unknowns.data() + plan.unknowns.size()),
        lengths_(plan.lengths.data() + start.length),
        distances_(distances + start.distance),
        cells_(cells + start.cell),
        b_(b),
        x_(x),
        bias_(plan.bias),
        direction_(plan.order.is_reversed ? -1 : 1) {}

  /// Returns false if it checks, and has found a value that is not finite.
  HWY_INLINE bool run(std::span<const symbolic::RowBatch> batches) {
    for (const symbolic::RowBatch batch : batches)
      with_size<symbolic::block_kind(symbolic::kTallestBlock), 0>(
          batch.kind, [&]<int Kind>() SYMPLAN_LAMBDA {
            const Index* const end = unknowns_ + batch.blocks;
            do {
              if constexpr (InMemory) fetch_later_block();
              if constexpr (Kind < kLongRow)
                solve_short_row<Kind>(*unknowns_);
              else if constexpr (Kind == kLongRow)
                solve_long_row(*unknowns_);
              else
                solve_block<symbolic::height_of(Kind)>(*unknowns_);
            } while (++unknowns_ != end);
          });
    return check_.passed();
  }

 private:
  static constexpr Offset kCellsAhead = 6144 / sizeof(T);
  static constexpr Offset kBlocksAhead = 192;

  // Moves on, and fetches as much further ahead.
  template <int Cells, int Distances>
  HWY_INLINE void advance() {
    if constexpr (InMemory) {
      SYMPLAN_UNROLL for (int at = 0; at < Cells; at += kCacheLine / sizeof(T))
          __builtin_prefetch(cells_ + at + kCellsAhead);
    }
    cells_ += Cells;
    distances_ += Distances;
  }

  // Where the distances of a block count from.
  HWY_INLINE const T* origin(Offset unknown) const { return x_ + (unknown - bias_); }

  // Rows come from many runs of unknowns in turn, which are too many for the processor to follow.
  HWY_INLINE void fetch_later_block() const {
    if (unknowns_end_ - unknowns_ <= kBlocksAhead) return;
    __builtin_prefetch(b_ + unknowns_[kBlocksAhead]);
    __builtin_prefetch(x_ + unknowns_[kBlocksAhead]);
  }

  HWY_INLINE void finish(Offset unknown, T value) {
    x_[unknown] = value;
    if constexpr (InMemory) check_.scalar(value);
  }

  // The unknown that was found last enters last.
  template <int N>
  HWY_INLINE T subtract_needs(T rest, const T* known) const {
    SYMPLAN_UNROLL for (int p = 0; p < N; ++p) rest =
        minus_product(rest, cells_[p], known[distances_[p]]);
    return rest;
  }

  template <int N>
  HWY_INLINE void solve_short_row(Offset unknown) {
    finish(unknown, subtract_needs<N>(b_[unknown], origin(unknown)) * cells_[N]);
    advance<N + 1, N>();
  }

  HWY_INLINE void solve_long_row(Offset unknown) {
    const T* const known = origin(unknown);
    ShortSum<T, kQuad> even, odd;
    const Distance* end = distances_ + *lengths_++;
    while (end - distances_ >= 2) {
      even.add_products(cells_, known + distances_[0]);
      odd.add_products(cells_ + kQuad, known + distances_[1]);
      advance<2 * kQuad, 2>();
    }
    if (distances_ != end) {
      even.add_products(cells_, known + distances_[0]);
      advance<kQuad, 1>();
    }
    for (end += *lengths_++ - kQuad; distances_ != end; std::swap(even, odd)) {
      const T loose[kQuad] = {known[distances_[0]], known[distances_[1]], known[distances_[2]],
                              known[distances_[3]]};
      odd.add_products(cells_, loose);
      advance<kQuad, kQuad>();
    }
    T lanes[kQuad];
    (even += odd).write(lanes);
    const T rest = b_[unknown] - ((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]));
    finish(unknown, subtract_needs<kQuad>(rest, known) * cells_[kQuad]);
    advance<kQuad + 1, kQuad>();
  }

  // A column of three is loaded as four; the square after the last one takes the overhang.
  template <int H>
  HWY_INLINE void solve_block(Offset unknown) {
    const T* const known = origin(unknown);
    ShortSum<T, round_up(H, 2)> sums[4];
    const auto take = [&]<int Columns>() SYMPLAN_LAMBDA {
      SYMPLAN_UNROLL for (int p = 0; p < Columns; ++p) sums[p].add_multiple(cells_ + p * H,
                                                                            known[distances_[p]]);
      advance<Columns * H, Columns>();
    };
    const Index length = lengths_[1];
    lengths_ += 2;
    const Distance* const end = distances_ + length;
    if (length % 4 != 0) take.template operator()<2>();
    while (distances_ != end) take.template operator()<4>();

    T left[round_up(H, 2)], found[H];
    ((sums[0] += sums[1]) += sums[2] += sums[3]).write(left);
    SYMPLAN_UNROLL for (int h = 0; h < H; ++h) {
      T rest = b_[unknown + h * direction_] - left[h];
      SYMPLAN_UNROLL for (int p = 0; p < h; ++p) rest = minus_product(rest, cells_[p], found[p]);
      finish(unknown + h * direction_, found[h] = rest * cells_[h]);
      cells_ += h + 1;
    }
  }

  const Index* unknowns_;
  const Index* unknowns_end_;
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
  const auto batches = plan.batches_of(task);
  const std::uint16_t* const narrow = plan.narrow_distances.data();
  if (!plan.wide_distances.empty())
    return TaskSolver<T, std::uint32_t, true>(plan, start, plan.wide_distances.data(), cells, b, x)
        .run(batches);
  if (!plan.is_cached())
    return TaskSolver<T, std::uint16_t, true>(plan, start, narrow, cells, b, x).run(batches);
  return TaskSolver<T, std::uint16_t, false>(plan, start, narrow, cells, b, x).run(batches);
}

template bool substitute(const Substitution&, Index, const double*, const double*, double*);
template bool substitute(const Substitution&, Index, const float*, const float*, float*);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
