// Puts A's entries into a front, or into one tile of it, in a block's shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "numeric/cuda/dense.cuh"

namespace symplan::numeric::cuda {

/// `count` is even.
template <class T>
__device__ void clear(T* cells, int count) {
#pragma unroll 4
  for (int at = threadIdx.x; at < count / 2; at += blockDim.x)
    reinterpret_cast<Pair<T>*>(cells)[at] = {};
  __syncthreads();
}

/// Starts to copy A's entries. `pivots` of them lie on the diagonal of this task's square.
template <class T, class Matrix>
__device__ void place_entries(Matrix matrix, const FrontWork<T>& work,
                              const symbolic::cuda::FactorTask& task, const Destination<T>& to,
                              int pivots) {
  const T* const values = (*work.systems.values)[to.system];
  const T* const diagonal = work.systems.diagonal[to.system];
  for (int j = blockDim.x - 1 - threadIdx.x; j < pivots; j += blockDim.x)
    __pipeline_memcpy_async(matrix[j] + j, diagonal + __ldg(to.unknowns + j), sizeof(T));
  constexpr int kBatch = 4;
  const int step = blockDim.x;
  for (Index first = task.entries.begin + threadIdx.x; first < task.entries.end;
       first += kBatch * step) {
    symbolic::cuda::PlacedEntry entries[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      entries[k] = work.entries[min(first + k * step, task.entries.end - 1)];
#pragma unroll
    for (int k = 0; k < kBatch; ++k) {
      if (first + k * step >= task.entries.end) break;
      T* const cell = matrix[entries[k].column] + entries[k].row;
      if (entries[k].source >= 0)
        __pipeline_memcpy_async(cell, values + entries[k].source, sizeof(T));
      else
        *cell = value_of(entries[k].source, values, work.systems.sums);
    }
  }
  __pipeline_commit();
}

/// Until the entries are in place, and the last child is added.
inline __device__ void await_sums() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

}  // namespace symplan::numeric::cuda
