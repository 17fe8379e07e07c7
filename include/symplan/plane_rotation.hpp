// Ordinary and modified plane rotations, as numbers.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace symplan {

/// Takes (x, y) to (h11 x + h12 y, h21 x + h22 y).
template <class T>
struct PlaneMatrix {
  T h11, h21, h12, h22;
};

/// The matrix [c s; -s c].
template <class T>
struct Rotation {
  T c = 1, s = 0;

  constexpr PlaneMatrix<T> matrix() const { return {c, -s, s, c}; }

  constexpr void apply(T& x, T& y) const {
    const T rotated_x = c * x + s * y;
    y = c * y - s * x;
    x = rotated_x;
  }
};

template <class T>
struct Givens {
  Rotation<T> rotation;
  T r;
  /// The rotation as one number, in the encoding of the BLAS.
  T z;
};

/// The `param` of the BLAS. The entries that the flag implies may hold anything.
///
///     -2: [1 0; 0 1]   -1: [h11 h12; h21 h22]   0: [1 h12; h21 1]   1: [h11 1; -1 h22]
template <class T>
struct ModifiedRotation {
  T flag = -2, h11 = 1, h21 = 0, h12 = 0, h22 = 1;

  constexpr bool is_identity() const { return bits_of(flag) == bits_of(-2); }
  /// Which entries must be read. As in the BLAS, other flags than the four go by their sign.
  constexpr bool stores_diagonal() const { return (bits_of(flag) << 1 != 0) != is_identity(); }
  constexpr bool stores_off_diagonal() const { return (bits_of(flag) > 0) == is_identity(); }

  /// H in full. It needs no branch, since the flags of a sequence cannot be predicted.
  constexpr PlaneMatrix<T> matrix() const;

 private:
  // Integers compare faster.
  static constexpr auto bits_of(T number) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>(number);
  }
};

template <class T>
inline constexpr ModifiedRotation<T> kImpliedEntries[] = {{}, {1, 1, -1, 1, 1}};

template <class T>
constexpr PlaneMatrix<T> ModifiedRotation<T>::matrix() const {
  const ModifiedRotation& implied = kImpliedEntries<T>[bits_of(flag) > 0];
  const ModifiedRotation& on = stores_diagonal() ? *this : implied;
  const ModifiedRotation& off = stores_off_diagonal() ? *this : implied;
  return {on.h11, off.h21, off.h12, on.h22};
}

}  // namespace symplan
