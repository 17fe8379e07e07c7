// Assembles and factors a large front, with a block for each tile. Every cell of L and of the
// update matrix is written once, by a block that adds its terms in the plan's order.
#include "numeric/cuda/assembly.cuh"
#include "numeric/cuda/tile_sums.cuh"

namespace symplan::numeric::cuda {
namespace {

using symbolic::cuda::FactorTask;
using symbolic::cuda::Front;
using symbolic::cuda::Piece;
using symbolic::cuda::update_cell;

// In a tile, a thread has one row, and every other column.
constexpr int kColumnStep = kTileThreads / kTile;

template <class T>
__device__ void add_piece(Columns<T> tile, const T* update, const Index* rows, const Piece& piece) {
  constexpr int kBatch = 16;
  const Index row = piece.rows.begin + threadIdx.x % kTile;
  if (row >= piece.rows.end) return;
  T* const target = tile.data + __ldg(rows + row) % kTile;
  const Index end = min(piece.columns.end, row + 1);
  for (Index first = piece.columns.begin + threadIdx.x / kTile; first < end;
       first += kBatch * kColumnStep) {
    T terms[kBatch];
    unsigned at[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (const Index column = first + k * kColumnStep; column < end) {
        terms[k] = __ldcs(update + update_cell(piece.size, row, column));
        at[k] = static_cast<unsigned>(__ldg(rows + column)) % kTile * (kTile + kSkew);
      }
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (first + k * kColumnStep < end) terms[k] += target[at[k]];
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (first + k * kColumnStep < end) target[at[k]] = terms[k];
  }
}

// Returns how many tiles of L both row blocks have, once that exceeds `known`.
__device__ int await_progress(const int* first, const int* second, int known) {
  __shared__ int seen;
  __syncthreads();
  if (threadIdx.x == 0) {
    const volatile int *a = first, *b = second;
    int both = 0;
    while ((both = min(*a, *b)) <= known) {
    }
    __threadfence();
    seen = both;
  }
  __syncthreads();
  return seen;
}

// Copies the square's strict lower triangle, with zeros after `width` columns, and 1 / D.
template <class T>
__device__ void load_square(const T* corner, Index stride, int width, Trapezoid<T> square,
                            T* reciprocals) {
  const int row = threadIdx.x % kTile;
  T cells[kTile / kColumnStep];
  const T pivot = row < width ? __ldcg(corner + Offset{row} * stride + row) : 1;
#pragma unroll
  for (int at = 0; at < kTile / kColumnStep; ++at) {
    const int column = threadIdx.x / kTile + at * kColumnStep;
    cells[at] = column < min(width, row) ? __ldcg(corner + Offset{column} * stride + row) : 0;
  }
#pragma unroll
  for (int at = 0; at < kTile / kColumnStep; ++at) {
    const int column = threadIdx.x / kTile + at * kColumnStep;
    if (column <= row) square[column][row] = cells[at];
  }
  if (threadIdx.x < kTile) reciprocals[row] = 1 / pivot;
  __syncthreads();
}

// Left-looking: a tile takes each earlier block of columns as soon as that is done.
template <class T>
__global__ void __launch_bounds__(kTileThreads, 3)
    factor_tiles(const __grid_constant__ FrontWork<T> work) {
  const unsigned ticket = take_ticket(work.tickets);
  const Index system = work.share.begin + ticket % work.share.size();
  const FactorTask& task = work.tasks[ticket / work.share.size()];
  const Front front = task.front;
  const Index top = task.row_block * kTile, left = task.column_block * kTile;
  const int width = min(max(front.pivots - left, 0), kTile);
  T* const panel = work.cells[system] + front.panel;
  int* const row_progress = work.progress[system] + task.progress + task.row_block;
  const int* const column_progress = work.progress[system] + task.progress + task.column_block;

  const Columns<T> tile{shared_cells<T>(), kTile + kSkew};
  const Trapezoid<T> square{tile[kTile], kTile};
  T* const pivots = square.cells + trapezoid_size(kTile);
  const Destination<T> to{work.systems,
                          system,
                          work.unknowns + front.first + left,
                          {panel + Offset{left} * front.stride + left, front.stride}};

  T* const pool = work.pool[system];
  clear(tile.data, kTile * (kTile + kSkew));
  if (width > 0) place_entries(tile, work, task, to, top == left ? width : 0);
  for (Index at = task.parts.begin; at < task.parts.end; ++at) {
    const Piece piece = work.pieces[at];
    await_sums();
    add_piece(tile, pool + piece.update, work.parent_rows + piece.first, piece);
  }
  await_sums();

  if (const Index depth = min(left, front.pivots); depth > 0) {
    TileSums<T> sums;
    sums.for_each([&](double& sum, int row, int column) { sum = tile[column][row]; });
    for (int done = 0; done * kTile < depth;) {
      const int ready = await_progress(row_progress, column_progress, done);
      sums.subtract(panel, front.stride, top, left, {done * kTile, min(ready * kTile, depth)},
                    tile.data);
      done = ready;
    }
    __syncthreads();
    sums.for_each([&](double sum, int row, int column) { tile[column][row] = sum; });
    __syncthreads();
  }

  const int own_row = threadIdx.x % kTile;
  const Index row = top + own_row;
  const int end = row < front.height ? min(row + 1 - left, kTile) : 0;
  if (width > 0) {
    if (top == left) {
      eliminate(tile, min(front.height - top, kTile), width, pivots, to,
                [&](T value, int i, int j) { tile[j][i] = value; });
    } else {
      await_progress(column_progress, column_progress, task.column_block);
      load_square(to.panel.data, front.stride, width, square, pivots);
      substitute(tile, square, width);
#pragma unroll 8
      for (int column = threadIdx.x / kTile; column < min(end, width); column += kColumnStep)
        to.panel[column][row - left] = tile[column][own_row] * pivots[column];
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      *static_cast<volatile int*>(row_progress) = task.column_block + 1;
    }
  }
#pragma unroll 8
  for (int column = width + threadIdx.x / kTile; column < end; column += kColumnStep)
    pool[front.update + update_cell(front.height, row, left + column)] = tile[column][own_row];
}

}  // namespace

template <class T>
Kernel<FrontWork<T>> FrontKernels<T>::tiles() {
  return factor_tiles<T>;
}

template Kernel<FrontWork<double>> FrontKernels<double>::tiles();
template Kernel<FrontWork<float>> FrontKernels<float>::tiles();

}  // namespace symplan::numeric::cuda
