// The products that a tile of a large front takes from the columns to its left, on tensor cores.
#pragma once

#include "numeric/cuda/dense.cuh"

namespace symplan::numeric::cuda {

/// A tile in registers, with a quarter for each warp.
template <class T>
class TileSums {
 public:
  /// Calls visit(sum, row, column).
  template <class Visit>
  __device__ void for_each(Visit visit) {
#pragma unroll
    for (int at = 0; at < kDown * kAcross; ++at)
      sums_[at / kAcross][at % kAcross].for_each([&](double& sum, int row, int column) {
        visit(sum, top() + at / kAcross * Fragment::kRows + row,
              left() + at % kAcross * Fragment::kColumns + column);
      });
  }

  /// Subtracts L(rows, k) d_k L(columns, k)^T for the k in `depths`. While one slice of L is
  /// multiplied in shared memory, the next is on its way.
  __device__ void subtract(const T* panel, Index stride, Index first_row, Index first_column,
                           Range depths, T* stages) {
    constexpr int kPairs = kSlice * kTile / 2 / kTileThreads, kPairStep = kTile / kPairs;
    const int k = threadIdx.x / (kPairStep / 2), offset = threadIdx.x % (kPairStep / 2) * 2;
    Pair<T> rows[kPairs], columns[kPairs];
    T pivot;
    const auto fetch = [&](Index first) {
      const bool exists = first + k < depths.end;
      const T* const from = panel + Offset{first + k} * stride;
      const auto load = [&](Index row) {
        return exists && row < stride ? __ldcg(reinterpret_cast<const Pair<T>*>(from + row))
                                      : Pair<T>{};
      };
      pivot = exists ? __ldcg(from + first + k) : 0;
#pragma unroll
      for (int i = 0; i < kPairs; ++i) {
        rows[i] = load(first_row + offset + i * kPairStep);
        columns[i] = load(first_column + offset + i * kPairStep);
      }
    };
    fetch(depths.begin);
    for (Index first = depths.begin; first < depths.end; first += kSlice) {
      T* const stage = stages + first / kSlice % 2 * (2 * kSlice * kStride);
#pragma unroll
      for (int i = 0; i < kPairs; ++i) {
        T* const to = stage + k * kStride + offset + i * kPairStep;
        *reinterpret_cast<Pair<T>*>(to) = rows[i];
        *reinterpret_cast<Pair<T>*>(to + kSlice * kStride) = {-pivot * columns[i].x,
                                                              -pivot * columns[i].y};
      }
      __syncthreads();
      if (first + kSlice < depths.end) fetch(first + kSlice);
      add_slice(stage);
    }
  }

 private:
  static constexpr int kHalf = kTile / 2, kSlice = 16, kStride = kTile + kSkew;
  static constexpr int kDown = kHalf / Fragment::kRows, kAcross = kHalf / Fragment::kColumns;

  static __device__ int top() { return threadIdx.x / kWarp % 2 * kHalf; }
  static __device__ int left() { return threadIdx.x / kWarp / 2 * kHalf; }

  __device__ void add_slice(const T* stage) {
    const T* const own = stage + Fragment::depth() * kStride + Fragment::row();
#pragma unroll
    for (int k = 0; k < kSlice; k += Fragment::kDepth) {
      const T* const rows = own + k * kStride + top();
      const T* const columns = own + (kSlice + k) * kStride + left();
      double down[2 * kDown], across[kAcross];
#pragma unroll
      for (int i = 0; i < kAcross; ++i) down[i] = rows[8 * i], across[i] = columns[8 * i];
#pragma unroll
      for (int i = 0; i < kDown; ++i)
#pragma unroll
        for (int j = 0; j < kAcross; ++j)
          sums_[i][j].add_product(down[2 * i], down[2 * i + 1], across[j]);
    }
  }

  Fragment sums_[kDown][kAcross];
};

}  // namespace symplan::numeric::cuda
