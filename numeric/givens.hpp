// Plane rotations.
#pragma once

#include <cmath>

#include <symplan/plane_rotation.hpp>

namespace symplan::numeric {

using symplan::Givens;
using symplan::Rotation;

/// The rotation that takes (a, b) to (r, 0). As in the BLAS, r has the sign of the larger of the
/// two, or of b in a tie. It is finite whenever the true r is.
template <class T>
Givens<T> rotg(T a, T b) {
  if (b == 0) return {{1, 0}, a, 0};
  if (a == 0) return {{0, 1}, b, 1};

  // Scaled, the squares neither overflow nor vanish, and c and s keep their digits where r cannot.
  const bool a_is_larger = std::abs(a) > std::abs(b);
  const T scale = a_is_larger ? a : b;
  const T x = a / scale, y = b / scale;
  const T length = std::sqrt(x * x + y * y);
  const T c = x / length, s = y / length;
  return {{c, s}, scale * length, a_is_larger ? s : c != 0 ? 1 / c : 1};
}

}  // namespace symplan::numeric
