// l_ij = (a_ij - sum of l_ik l_jk) / l_jj, on A's pattern. Row i is spread out in a dense array,
// and meets each row j without a search. The rows of a tall block go together, one in each lane.
#include "numeric/iterative/cholesky_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/iterative/cholesky_kernel.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/kernels/short_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr T kUnitVectors[][symbolic::kTallestBlock] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};

template <class T, int Height>
class BlockFactorer {
 public:
  HWY_INLINE BlockFactorer(TriangleRows<T> l, Index first_row, T* dense)
      : l_(l), first_row_(first_row), dense_(dense) {
    SYMPLAN_UNROLL for (int lane = 0; lane < Height; ++lane) {
      place_[lane] = l.first(first_row + lane);
      column_[lane] = l.columns[place_[lane]];
    }
    least_ = next_column();
  }

  HWY_INLINE bool factor(T shift) {
    for (Index j = least_, done = 0; j < first_row_; j = next_column(), ++done)
      finish_column(j, done == 0 ? Lanes() : l_.dwarfs(j, done) ? look_up_row(j) : read_row(j));
    bool is_sound = true;
    SYMPLAN_UNROLL for (int lane = 0; lane < Height; ++lane) {
      T squares[kWidth];
      squares_.write(squares);
      T& diagonal = l_.values[place_[lane]];
      const T pivot = diagonal * (1 + shift) - squares[lane];
      const bool is_positive = pivot > kLeastPivot<T> * diagonal;
      diagonal = std::sqrt(pivot) * (1 / pivot);
      if (HWY_UNLIKELY(!is_positive || !std::isfinite(diagonal))) {
        diagonal = std::numeric_limits<T>::quiet_NaN();
        is_sound = false;
      }
      column_[lane] = symbolic::kNone;
      if (lane + 1 < Height) finish_column(first_row_ + lane, read_row(first_row_ + lane));
    }
    for (Offset place = l_.first(first_row_); place < place_[Height - 1]; ++place)
      Lanes().write(lanes_of(l_.columns[place]));
    return is_sound;
  }

 private:
  static constexpr int kWidth = Height == 1 ? 1 : symbolic::kTallestBlock;
  using Lanes = ShortSum<T, kWidth>;

  // Never through memory, where a vector load would wait for the lanes to reach the cache.
  static HWY_INLINE void put(Lanes& lanes, int lane, T value) {
    if constexpr (Height == 1)
      lanes.parts[0] = hn::Set(typename Lanes::Part(), value);
    else
      lanes.add_multiple(kUnitVectors<T>[lane], value);
  }

  HWY_INLINE T* lanes_of(Index column) const { return dense_ + Offset{column} * kWidth; }

  HWY_INLINE Index next_column() const {
    Index least = column_[0];
    SYMPLAN_UNROLL for (int lane = 1; lane < Height; ++lane) least = std::min(least, column_[lane]);
    return least;
  }

  // Row j without its diagonal, times the columns that are done. Separate sums keep the additions
  // from waiting, and the entries that were found last enter last.
  HWY_INLINE Lanes read_row(Index j) const {
    constexpr int kSums = 4;
    Offset jk = l_.first(j);
    const Offset last = l_.last(j);
    Lanes sums[kSums];
    if (last - jk > kSums) {
      while (last - jk > kSums && l_.columns[jk + kSums - 1] < least_) jk += kSums;
      for (; last - jk > kSums; jk += kSums) {
        SYMPLAN_UNROLL for (int k = 0; k < kSums; ++k) sums[k].add_multiple(
            lanes_of(l_.columns[jk + k]), l_.values[jk + k]);
      }
      (sums[0] += sums[1]) += sums[2] += sums[3];
    }
    for (; jk < last; ++jk) sums[0].add_multiple(lanes_of(l_.columns[jk]), l_.values[jk]);
    return sums[0];
  }

  // The same, for a row j that is far longer than these.
  HWY_INLINE Lanes look_up_row(Index j) const {
    Lanes sums;
    SYMPLAN_UNROLL for (int lane = 0; lane < Height; ++lane) {
      T sum = 0;
      for (Offset ik = l_.first(first_row_ + lane); ik < place_[lane]; ++ik)
        sum += l_.values[ik] * l_.entry(j, l_.columns[ik]);
      put(sums, lane, sum);
    }
    return sums;
  }

  // A row that has no entry in the column gets a factor of 0.
  HWY_INLINE void finish_column(Index j, const Lanes& sums) {
    const auto has_entry = [&](int lane) { return Height == 1 || column_[lane] == j; };
    Lanes found, is_stored;
    SYMPLAN_UNROLL for (int lane = 0; lane < Height; ++lane) {
      if (!has_entry(lane)) continue;
      put(found, lane, l_.values[place_[lane]]);
      put(is_stored, lane, 1);
    }
    const auto reciprocal = hn::Set(typename Lanes::Part(), l_.values[l_.last(j)]);
    SYMPLAN_UNROLL for (int v = 0; v < Lanes::kParts; ++v) {
      const auto rest = hn::Sub(found.parts[v], sums.parts[v]);
      found.parts[v] = hn::Mul(Height == 1 ? rest : hn::Mul(rest, is_stored.parts[v]), reciprocal);
      squares_.parts[v] = hn::MulAdd(found.parts[v], found.parts[v], squares_.parts[v]);
    }
    found.write(lanes_of(j));
    SYMPLAN_UNROLL for (int lane = 0; lane < Height; ++lane) {
      if (!has_entry(lane)) continue;
      l_.values[place_[lane]] = lanes_of(j)[lane];
      column_[lane] = l_.columns[++place_[lane]];
    }
  }

  TriangleRows<T> l_;
  Index first_row_, least_;
  T* dense_;
  Offset place_[Height];  // of each row's next entry
  Index column_[Height];  // of the same
  Lanes squares_;
};

// Rows come from many runs in turn, which are too many for the processor to follow.
constexpr Offset kBlocksAhead = 32;

template <class T>
bool factor_task(const symbolic::Substitution& plan, Index task, TriangleRows<T> l, T shift,
                 bool goes_on, T* dense) {
  bool is_sound = true;
  const Index* row = plan.unknowns.data() + plan.cursors[task].block;
  const Index* const rows_end = plan.unknowns.data() + plan.unknowns.size();
  for (const symbolic::RowBatch batch : plan.batches_of(task))
    with_size<symbolic::kTallestBlock>(
        symbolic::height_of(batch.kind), [&]<int Height>() SYMPLAN_LAMBDA {
          for (const Index* const end = row + batch.blocks; row != end && (is_sound || goes_on);) {
            __builtin_prefetch(l.starts +
                               row[std::min<Offset>(2 * kBlocksAhead, rows_end - row - 1)]);
            const Offset later = l.first(row[std::min<Offset>(kBlocksAhead, rows_end - row - 1)]);
            __builtin_prefetch(l.columns + later);
            __builtin_prefetch(l.values + later);
            is_sound &= BlockFactorer<T, Height>(l, *row++, dense).factor(shift);
          }
        });
  return is_sound;
}

template <class T>
constexpr IncompleteCholeskyKernel<T> kIncompleteCholeskyKernel{&factor_task<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kIncompleteCholeskyKernel, IncompleteCholeskyKernel,
                       best_incomplete_cholesky_kernel)

}  // namespace symplan::numeric
#endif
