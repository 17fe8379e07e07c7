// What the tests of rotations share.
#pragma once

#include <limits>
#include <random>
#include <vector>

#include <symplan/matrix_view.hpp>
#include <symplan/plane_rotation.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/machines.hpp"

namespace symplan::testing {

inline constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinite = std::numeric_limits<double>::infinity();

/// Seeded numbers between -1 and 1.
template <class T>
std::vector<T> uniform_numbers(std::size_t count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> numbers(count);
  for (T& number : numbers) number = static_cast<T>(random() * 0x1p-31 - 1);
  return numbers;
}

/// The BLAS's definition, which reads only what the flag names.
template <class T>
PlaneMatrix<T> by_definition(const ModifiedRotation<T>& h) {
  if (h.flag == -2) return {1, 0, 0, 1};
  if (h.flag == 0) return {1, h.h21, h.h12, 1};
  if (h.flag == 1) return {h.h11, -1, 1, h.h22};
  return {h.h11, h.h21, h.h12, h.h22};
}

template <class T>
PlaneMatrix<T> by_definition(Rotation<T> g) {
  return {g.c, -g.s, g.s, g.c};
}

template <class T, class Number>
void multiply(PlaneMatrix<T> h, Number& x, Number& y) {
  const Number old_x = x;
  x = h.h11 * x + h.h12 * y;
  y = h.h21 * old_x + h.h22 * y;
}

}  // namespace symplan::testing
