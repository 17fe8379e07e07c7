// Modified plane rotations on device data, with the bits of their namesakes.
#pragma once

#include <type_traits>

#include <symplan/cuda/memory.hpp>
#include <symplan/plane_rotation.hpp>

namespace symplan::cuda {

/// Each of d1, d2, x1 and y1 is one number. H goes to the five of `param`, as in the BLAS. The host
/// does the arithmetic, so the call waits for the stream.
template <Scalar T>
void rotmg(DeviceView<T> d1, DeviceView<T> d2, DeviceView<T> x1,
           Operand<const std::type_identity_t<T>> y1, DeviceView<T> param, Stream stream = nullptr);

/// Rotates each pair of entries of x and y. Each is one column, or else one row with any stride.
/// Throws unless they are apart and have one size. These calls do not wait for the stream.
template <Scalar T>
void rotm(DeviceView<T> x, DeviceView<T> y, const ModifiedRotation<T>& rotation,
          Stream stream = nullptr);
template <Scalar T, class Param>
void rotm(DeviceView<T> x, DeviceView<T> y, DeviceView<Param> param, Stream stream = nullptr);

}  // namespace symplan::cuda
