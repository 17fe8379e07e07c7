#include <symplan/rotations.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>

#include "numeric/givens.hpp"
#include "numeric/rotations/kernels.hpp"
#include "numeric/rotations/modified_givens.hpp"
#include "src/checks.hpp"
#include "symbolic/threads.hpp"

namespace symplan {
namespace {

using numeric::Strided;
using symbolic::Offset;

// Fewer are done before another thread could help.
template <class T>
constexpr Offset kPairsPerThread = (256 << 10) / sizeof(T);

template <class T>
Strided<T> from_blas(Offset n, T* data, Offset stride) {
  return {stride < 0 ? data - (n - 1) * stride : data, stride};
}

// Asking for the kernel would take a third of a short call, so the first long way round notes it.
template <class T>
constinit std::atomic<decltype(numeric::RotationKernels<T>::transform)> known_kernel = nullptr;

// Each thread has a share of its own, which a later call may find in its cache.
template <class T>
[[gnu::noinline]] void transform_blas(Offset n, T* x, Offset incx, T* y, Offset incy, T h11, T h21,
                                      T h12, T h22, int threads) {
  check_threads(threads);
  if (n <= 0) return;
  const auto kernel = numeric::best_rotation_kernels<T>().transform;
  if (known_kernel<T> != kernel) known_kernel<T> = kernel;
  // The pairs are the same from either end.
  if (incx < 0 && incy < 0) incx = -incx, incy = -incy;
  const Strided<T> xs = from_blas(n, x, incx), ys = from_blas(n, y, incy);
  // With a stride of 0, each pair waits for the last.
  const double useful = incx == 0 || incy == 0 ? 1 : static_cast<double>(n) / kPairsPerThread<T>;
  int workers = 1;
  std::atomic<std::uint64_t> finished = 0;  // a bit for each worker
  const auto finish_share = [&](int worker) {
    const Offset share = symbolic::round_up(symbolic::divide_up(n, workers), 64);
    if (const Offset first = worker * share; first < n)
      kernel(std::min(share, n - first), xs.from(first), ys.from(first), h11, h21, h12, h22);
    finished |= std::uint64_t{1} << worker;
  };
  try {
    workers = symbolic::usable_threads(std::min(useful, 64.0), threads);
    symbolic::run_on_workers(workers, finish_share);
  } catch (const std::exception&) {
    // Threads could not be had, and a routine of the BLAS has no way to fail.
    for (int worker = 0; worker < workers; ++worker)
      if ((finished >> worker & 1) == 0) finish_share(worker);
  }
}

// The usual call goes straight to the kernel.
template <class T>
[[gnu::always_inline]] inline void transform(Offset n, T* x, Offset incx, T* y, Offset incy,
                                             PlaneMatrix<T> h, int threads) {
  const auto kernel = known_kernel<T>.load(std::memory_order_relaxed);
  if (kernel != nullptr && (incx | incy | threads) >= 0 && n < 2 * kPairsPerThread<T>)
    kernel(n, {x, incx}, {y, incy}, h.h11, h.h21, h.h12, h.h22);
  else
    transform_blas(n, x, incx, y, incy, h.h11, h.h21, h.h12, h.h22, threads);
}

template <class T>
void check_pair(std::span<T> x, std::span<T> y) {
  check_size("entries in y", std::ssize(y), std::ssize(x));
  if (overlap<T>(one_column(x), one_column(y))) throw Error("x and y overlap");
}

}  // namespace

template <Scalar T>
Givens<T> rotg(T a, T b) {
  return numeric::rotg(a, b);
}

template <Scalar T>
ModifiedRotation<T> rotmg(T& d1, T& d2, T& x1, T y1) {
  return numeric::rotmg(d1, d2, x1, y1);
}

template <Scalar T>
void rot(std::span<std::type_identity_t<T>> x, std::span<std::type_identity_t<T>> y,
         Rotation<T> rotation, ExecutorOptions options) {
  check_pair(x, y);
  rot(std::ssize(x), x.data(), 1, y.data(), 1, rotation, options);
}

template <Scalar T>
void rotm(std::span<std::type_identity_t<T>> x, std::span<std::type_identity_t<T>> y,
          const ModifiedRotation<T>& rotation, ExecutorOptions options) {
  check_pair(x, y);
  rotm(std::ssize(x), x.data(), 1, y.data(), 1, rotation, options);
}

template <Scalar T>
void rot(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy, Rotation<T> rotation,
         ExecutorOptions options) {
  transform(n, x, incx, y, incy, rotation.matrix(), options.threads);
}

template <Scalar T>
void rotm(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy,
          const ModifiedRotation<T>& rotation, ExecutorOptions options) {
  if (!rotation.is_identity()) transform(n, x, incx, y, incy, rotation.matrix(), options.threads);
}

#define SYMPLAN_INSTANTIATE(T)                                                                    \
  template Givens<T> rotg(T, T);                                                                  \
  template ModifiedRotation<T> rotmg(T&, T&, T&, T);                                              \
  template void rot<T>(std::span<T>, std::span<T>, Rotation<T>, ExecutorOptions);                 \
  template void rotm<T>(std::span<T>, std::span<T>, const ModifiedRotation<T>&, ExecutorOptions); \
  template void rot(Offset, T*, Offset, T*, Offset, Rotation<T>, ExecutorOptions);                \
  template void rotm(Offset, T*, Offset, T*, Offset, const ModifiedRotation<T>&, ExecutorOptions);
SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan
