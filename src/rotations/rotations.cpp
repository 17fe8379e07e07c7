#include <symplan/rotations.hpp>

#include <algorithm>

#include "numeric/givens.hpp"
#include "numeric/rotations/kernels.hpp"
#include "numeric/rotations/modified_givens.hpp"
#include "src/checks.hpp"
#include "symbolic/threads.hpp"

namespace symplan {
namespace {

using numeric::Strided;
using symbolic::Offset;

// Of one vector. Less than this is done before another thread could help.
constexpr Offset kBytesPerThread = 256 << 10;

template <class T>
Strided<T> from_blas(Offset n, T* data, Offset stride) {
  return {stride < 0 ? data - (n - 1) * stride : data, stride};
}

// Each thread has a share of its own, which a later call may find in its cache.
template <class T, class Kind>
[[gnu::noinline]] void rotate_in_shares(Offset n, Strided<T> x, Strided<T> y, const Kind& rotation,
                                        int threads) {
  const int workers =
      symbolic::usable_threads(static_cast<double>(n * sizeof(T)) / kBytesPerThread, threads);
  const Offset share = symbolic::round_up(symbolic::divide_up(n, workers), 64);
  symbolic::run_on_workers(workers, [&](int worker) {
    const Offset first = worker * share;
    if (first < n)
      numeric::rotate(std::min(share, n - first), x.from(first), y.from(first), rotation);
  });
}

template <class T, class Kind>
void rotate_strided(Offset n, T* x, Offset incx, T* y, Offset incy, const Kind& rotation,
                    int threads) {
  if (threads < 0) check_threads(threads);
  if (n <= 0) return;
  // The pairs are the same from either end.
  if (incx < 0 && incy < 0) incx = -incx, incy = -incy;
  const Strided<T> xs = from_blas(n, x, incx), ys = from_blas(n, y, incy);
  // With a stride of 0, each pair waits for the last.
  if (n < 2 * kBytesPerThread / Offset{sizeof(T)} || incx == 0 || incy == 0)
    numeric::rotate(n, xs, ys, rotation);
  else
    rotate_in_shares(n, xs, ys, rotation, threads);
}

template <class T, class Kind>
void rotate_spans(std::span<T> x, std::span<T> y, const Kind& rotation, int threads) {
  check_size("entries in y", std::ssize(y), std::ssize(x));
  if (overlap<T>(one_column(x), one_column(y))) throw Error("x and y overlap");
  rotate_strided(std::ssize(x), x.data(), 1, y.data(), 1, rotation, threads);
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
  rotate_spans(x, y, rotation, options.threads);
}

template <Scalar T>
void rotm(std::span<std::type_identity_t<T>> x, std::span<std::type_identity_t<T>> y,
          const ModifiedRotation<T>& rotation, ExecutorOptions options) {
  rotate_spans(x, y, rotation, options.threads);
}

template <Scalar T>
void rot(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy, Rotation<T> rotation,
         ExecutorOptions options) {
  rotate_strided(n, x, incx, y, incy, rotation, options.threads);
}

template <Scalar T>
void rotm(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy,
          const ModifiedRotation<T>& rotation, ExecutorOptions options) {
  rotate_strided(n, x, incx, y, incy, rotation, options.threads);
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

}  // namespace symplan
