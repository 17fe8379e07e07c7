// Ordinary and modified plane rotations, as numbers.
#pragma once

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

  /// The flag as an integer. As in the BLAS, other numbers go by their sign.
  constexpr int form() const { return (flag != -2) + (flag >= 0) + (flag > 0) - 2; }

  /// H in full. It has no branch, since the flags of a sequence cannot be predicted.
  constexpr PlaneMatrix<T> matrix() const {
    const T entries[] = {h11, h21, h12, h22, 0, 1, -1};
    const unsigned char* const at = kEntries[form() + 2];
    return {entries[at[0]], entries[at[1]], entries[at[2]], entries[at[3]]};
  }

 private:
  static constexpr unsigned char kEntries[4][4] = {
      {5, 4, 4, 5}, {0, 1, 2, 3}, {5, 1, 2, 5}, {0, 6, 5, 3}};
};

}  // namespace symplan
