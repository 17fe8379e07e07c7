// One plane rotation at a time, as in the BLAS.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include <symplan/options.hpp>
#include <symplan/plane_rotation.hpp>

namespace symplan {

/// The rotation that takes (a, b) to (r, 0). r has the sign of the larger of the two, or of b in a
/// tie, and is finite whenever the true r is.
template <Scalar T>
Givens<T> rotg(T a, T b);

/// The H that zeroes the second entry of (x1 sqrt(d1), y1 sqrt(d2)). It updates d1, d2 and x1. If
/// there is no such H, it sets them and H to 0; a non-finite argument makes them NaN.
template <Scalar T>
ModifiedRotation<T> rotmg(T& d1, T& d2, T& x1, T y1);

/// Rotates each pair (x[i], y[i]). Throws unless x and y are apart and have one size.
template <Scalar T>
void rot(std::span<std::type_identity_t<T>> x, std::span<std::type_identity_t<T>> y,
         Rotation<T> rotation, ExecutorOptions options = {});
template <Scalar T>
void rotm(std::span<std::type_identity_t<T>> x, std::span<std::type_identity_t<T>> y,
          const ModifiedRotation<T>& rotation, ExecutorOptions options = {});

/// The same with strides. A vector with a negative stride runs backwards, and ends at its pointer.
/// As in the BLAS, x and y must share no entry, which is not checked.
/// If n <= 0, nothing is touched.
template <Scalar T>
void rot(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy, Rotation<T> rotation,
         ExecutorOptions options = {});
template <Scalar T>
void rotm(std::int64_t n, T* x, std::int64_t incx, T* y, std::int64_t incy,
          const ModifiedRotation<T>& rotation, ExecutorOptions options = {});

}  // namespace symplan
