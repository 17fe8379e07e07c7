#include "numeric/iterative/vector_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/iterative/vector_kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/kernels/short_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::kBlockRows;
using symbolic::kBlockSteps;
using symbolic::kSliceRows;

// Adds up term(tag, row), by whole vectors and then by single lanes.
template <class T, class Term>
HWY_INLINE T sum_over(Range rows, const Term& term) {
  Vector<T> even = zeros<T>(), odd = zeros<T>();
  Offset row = rows.begin;
  for (; row + 2 * kLanes<T> <= rows.end; row += 2 * kLanes<T>) {
    even = hn::Add(even, term(Tag<T>(), row));
    odd = hn::Add(odd, term(Tag<T>(), row + kLanes<T>));
  }
  T sum = sum_of_lanes<T>(hn::Add(even, odd));
  for (; row < rows.end; ++row) sum += hn::GetLane(term(hn::CappedTag<T, 1>(), row));
  return sum;
}

template <class T>
T dot(Range rows, const T* u, const T* v) {
  return sum_over<T>(rows, [=](auto tag, Offset row) SYMPLAN_LAMBDA {
    return hn::Mul(hn::LoadU(tag, u + row), hn::LoadU(tag, v + row));
  });
}

template <class T>
T add_scaled(Range rows, const T* u, T alpha, const T* v, T* out, const T* w) {
  return sum_over<T>(rows, [=](auto tag, Offset row) SYMPLAN_LAMBDA {
    const auto sum =
        hn::MulAdd(hn::Set(tag, alpha), hn::LoadU(tag, v + row), hn::LoadU(tag, u + row));
    hn::StoreU(sum, tag, out + row);
    return hn::Mul(sum, hn::LoadU(tag, w + row));
  });
}

// The compiler turns these two into vectors of each target's width.
template <class T>
void scale(Range rows, T alpha, const T* u, T* out) {
  for (Offset row = rows.begin; row < rows.end; ++row) out[row] = alpha * u[row];
}

template <class T>
void step_and_turn(Range rows, T alpha, T beta, const T* z, T* p, T* x) {
  for (Offset row = rows.begin; row < rows.end; ++row) {
    const T direction = p[row];
    x[row] += alpha * direction;
    p[row] = z[row] + beta * direction;
  }
}

// Walks through the values and indices of one chunk.
template <class T>
struct SliceWalk {
  const T* values;
  const Index* indices;
  const T* x;
  T* y;

  static constexpr hn::CappedTag<T, kSliceRows> kTag{};
  static constexpr int kWidth = hn::MaxLanes(kTag), kVectors = kSliceRows / kWidth;
  static constexpr int kAhead = 1024 / sizeof(T);
  using Part = hn::Vec<hn::CappedTag<T, kSliceRows>>;

  // One step of a slice: its next values, times the entries of x at `known`.
  HWY_INLINE void add_step(Part* sums, const T* known) {
    __builtin_prefetch(values + kAhead);
    SYMPLAN_UNROLL for (int k = 0; k < kVectors; ++k) {
      sums[k] = hn::MulAdd(hn::LoadU(kTag, values + k * kWidth),
                           hn::LoadU(kTag, known + k * kWidth), sums[k]);
    }
    values += kSliceRows;
  }

  HWY_INLINE T multiply(std::span<const symbolic::BandSlice> bands) {
    Part products = hn::Zero(kTag);
    for (const symbolic::BandSlice band : bands) {
      Part sums[kVectors];
      SYMPLAN_UNROLL for (Part& sum : sums) sum = hn::Zero(kTag);
      for (Index step = 0; step < band.steps; ++step) add_step(sums, x + *indices++);
      SYMPLAN_UNROLL for (int k = 0; k < kVectors; ++k) {
        const Index row = band.first_row + k * kWidth;
        hn::StoreU(sums[k], kTag, y + row);
        products = hn::MulAdd(sums[k], hn::LoadU(kTag, x + row), products);
      }
    }
    return hn::GetLane(hn::SumOfLanes(kTag, products));
  }

  // The lanes past a block's rows take values of the next step, and are not used.
  HWY_INLINE T multiply(std::span<const symbolic::BlockSlice> blocks) {
    T total = 0;
    for (const symbolic::BlockSlice block : blocks) {
      ShortSum<T, kBlockRows> sums[kBlockSteps];
      for (Index step = 0; step < block.steps; step += kBlockSteps) {
        SYMPLAN_UNROLL for (int k = 0; k < kBlockSteps; ++k) {
          if (k % 2 == 0) __builtin_prefetch(values + 4 * kAhead);
          sums[k].add_multiple(values, x[*indices++]);
          values += block.row_count;
        }
      }
      T results[kBlockRows];
      ((sums[0] += sums[1]) += sums[2] += sums[3]).write(results);
      T products = 0;
      SYMPLAN_UNROLL for (int lane = 0; lane < kBlockRows; ++lane) {
        if (lane >= block.row_count) break;
        products += results[lane] * x[block.first_row + lane];
        y[block.first_row + lane] = results[lane];
      }
      total += products;
    }
    return total;
  }

  // Single loads, since gather instructions are no faster on many processors.
  HWY_INLINE T multiply(std::span<const symbolic::MixedSlice> slices) {
    T total = 0;
    for (const symbolic::MixedSlice& slice : slices) {
      Part sums[kVectors];
      SYMPLAN_UNROLL for (Part& sum : sums) sum = hn::Zero(kTag);
      T lanes[kSliceRows];
      for (Index step = 0; step < slice.steps; ++step) {
        __builtin_prefetch(indices + kAhead);
        SYMPLAN_UNROLL for (T& lane : lanes) lane = x[*indices++];
        add_step(sums, lanes);
      }
      T results[kSliceRows];
      SYMPLAN_UNROLL for (int k = 0; k < kVectors; ++k)
          hn::StoreU(sums[k], kTag, results + k * kWidth);
      T products = 0;
      SYMPLAN_UNROLL for (int lane = 0; lane < kSliceRows; ++lane) {
        if (lane >= slice.row_count) break;
        products += results[lane] * x[slice.rows[lane]];
        y[slice.rows[lane]] = results[lane];
      }
      total += products;
    }
    return total;
  }
};

template <class T>
T multiply(Range rows, const symbolic::Slices& slices, const T* values, const T* x, T* y) {
  if (rows.empty()) return 0;
  const Index chunk = rows.begin / symbolic::kChunkRows;
  const symbolic::Slices::Start start = slices.starts[chunk];
  SliceWalk<T> walk{values + start.value, slices.indices.data() + start.index, x, y};
  const T in_bands = walk.multiply(slices.bands[chunk]);
  const T in_blocks = walk.multiply(slices.blocks[chunk]);
  return in_bands + in_blocks + walk.multiply(slices.mixed[chunk]);
}

template <class T>
constexpr VectorKernels<T> kVectorKernels{&dot<T>, &scale<T>, &add_scaled<T>, &step_and_turn<T>,
                                          &multiply<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kVectorKernels, VectorKernels, best_vector_kernels)

}  // namespace symplan::numeric
#endif
