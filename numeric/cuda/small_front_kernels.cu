// Assembles and factors fronts that fit in shared memory, with a block for each.
#include "numeric/cuda/assembly.cuh"

namespace symplan::numeric::cuda {
namespace {

using symbolic::cuda::FactorTask;
using symbolic::cuda::Front;
using symbolic::cuda::Update;
using symbolic::cuda::update_cell;

template <class T>
__device__ void add_update(T* cells, const T* update, const std::uint16_t* targets, int count) {
  constexpr int kBatch = 4;
  const int step = blockDim.x;
  const auto* pairs = reinterpret_cast<const Pair<T>*>(update) + threadIdx.x;
  const auto* places = reinterpret_cast<const ushort2*>(targets) + threadIdx.x;
  Pair<T> terms[kBatch];
  ushort2 at[kBatch];
  int left = count / 2 - threadIdx.x;
  const auto load = [&] {
#pragma unroll
    for (int k = 0; k < kBatch; ++k, pairs += step, places += step)
      if (k * step < left) terms[k] = __ldcs(pairs), at[k] = __ldg(places);
  };
  load();
  await_sums();
  while (left > 0) {
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (k * step < left) terms[k].x += cells[at[k].x], terms[k].y += cells[at[k].y];
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (k * step < left) cells[at[k].x] = terms[k].x, cells[at[k].y] = terms[k].y;
    left -= kBatch * step;
    if (left > 0) load();
  }
}

template <class T>
__global__ void __launch_bounds__(kMostFrontWarps* kWarp, 2)
    factor_small_fronts(const __grid_constant__ FrontWork<T> work) {
  const Index system = work.share.begin + blockIdx.x % work.share.size();
  const FactorTask task = work.tasks[blockIdx.x / work.share.size()];
  const Front& front = task.front;
  clear(shared_cells<T>(), trapezoid_size(work.height));
  T* const pool = work.pool[system];
  for (Index at = task.parts.begin + (blockDim.x - 1 - threadIdx.x); at < task.parts.end;
       at += blockDim.x)
    prefetch(pool + work.updates[at].cells, work.updates[at].count);

  const Trapezoid<T> matrix{shared_cells<T>(), symbolic::round_up(front.height, kStrip)};
  const Destination<T> to{work.systems,
                          system,
                          work.unknowns + front.first,
                          {work.cells[system] + front.panel, front.stride}};
  place_entries(matrix, work, task, to, front.pivots);
  for (Index at = task.parts.begin; at < task.parts.end; ++at) {
    const Update child = work.updates[at];
    add_update(matrix.cells, pool + child.cells, work.targets + child.targets, child.count);
  }
  await_sums();

  // Counted from its end, the update matrix has the front's own numbering.
  T* const update = pool + front.update;
  eliminate(matrix, front.height, front.pivots, matrix.cells + trapezoid_size(matrix.height), to,
            [&](T value, int row, int column) {
              update[update_cell<unsigned>(front.height, row, column)] = value;
            });
}

}  // namespace

template <class T>
Kernel<FrontWork<T>> FrontKernels<T>::small_fronts() {
  return factor_small_fronts<T>;
}

template Kernel<FrontWork<double>> FrontKernels<double>::small_fronts();
template Kernel<FrontWork<float>> FrontKernels<float>::small_fronts();

}  // namespace symplan::numeric::cuda
