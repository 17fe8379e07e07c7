// The plain loop over two buffers, vectorized by the compiler and shared out by OpenMP.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bench/stencil/problem.hpp"

namespace symplan::bench {

template <class T>
class PlainLoop {
 public:
  PlainLoop(const GridProblem& problem, std::vector<T> u, int threads)
      : problem_(problem), threads_(threads), u_(std::move(u)), next_(u_) {}

  std::span<const T> run(std::span<const T> source) {
    if (problem_.nz > 0)
      source.empty() ? take_steps<3, false>(nullptr) : take_steps<3, true>(source.data());
    else
      source.empty() ? take_steps<2, false>(nullptr) : take_steps<2, true>(source.data());
    if (problem_.steps % 2 == 1) u_.swap(next_);
    return u_;
  }

 private:
  // Each thread takes a fixed band of the last axis. One thread does without OpenMP's barriers.
  template <int Dimensions, bool HasSource>
  void take_steps(const T* source) {
    const std::int64_t end = (Dimensions == 3 ? problem_.nz : problem_.ny) - 1;
    T *u = u_.data(), *next = next_.data();
    if (threads_ == 1) {
      for (std::int64_t step = 0; step < problem_.steps; ++step, std::swap(u, next))
        for (std::int64_t k = 1; k < end; ++k) slab<Dimensions, HasSource>(k, u, source, next);
      return;
    }
#pragma omp parallel num_threads(threads_) firstprivate(u, next)
    for (std::int64_t step = 0; step < problem_.steps; ++step, std::swap(u, next)) {
#pragma omp for schedule(static)
      for (std::int64_t k = 1; k < end; ++k) slab<Dimensions, HasSource>(k, u, source, next);
    }
  }

  template <int Dimensions, bool HasSource>
  void slab(std::int64_t k, const T* __restrict u, const T* __restrict source,
            T* __restrict next) const {
    const std::int64_t nx = problem_.nx, ny = problem_.ny, plane = nx * ny;
    const std::int64_t first = Dimensions == 3 ? k * ny + 1 : k;
    const std::int64_t end = Dimensions == 3 ? (k + 1) * ny - 1 : k + 1;
    for (std::int64_t line = first; line < end; ++line)
      for (std::int64_t at = line * nx + 1; at < (line + 1) * nx - 1; ++at) {
        T sum = (u[at - 1] + u[at + 1]) + (u[at - nx] + u[at + nx]);
        if constexpr (Dimensions == 3) sum += u[at - plane] + u[at + plane];
        if constexpr (HasSource) sum += source[at];
        next[at] = T{1} / (2 * Dimensions) * sum;
      }
  }

  GridProblem problem_;
  int threads_;
  std::vector<T> u_, next_;
};

}  // namespace symplan::bench
