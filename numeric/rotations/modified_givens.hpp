// Modified plane rotations, which need no square root (Gentleman; Lawson, Hanson, Kincaid, Krogh).
#pragma once

#include <cmath>
#include <limits>

#include <symplan/plane_rotation.hpp>

namespace symplan::numeric {

/// A number whose products and quotients round like those of T, but never leave the range.
template <class T>
class Unbounded {
 public:
  Unbounded(T value, int exponent = 0) : fraction_(std::frexp(value, &exponent_)) {
    exponent_ += exponent;
  }
  explicit operator T() const { return std::ldexp(fraction_, exponent_); }

  friend Unbounded operator*(Unbounded a, Unbounded b) {
    return {a.fraction_ * b.fraction_, a.exponent_ + b.exponent_};
  }
  friend Unbounded operator/(Unbounded a, Unbounded b) {
    return {a.fraction_ / b.fraction_, a.exponent_ - b.exponent_};
  }

 private:
  int exponent_;
  T fraction_;
};

/// A row of H, with the weight and the entry that it leaves.
template <class T, class Number>
struct WeightedRow {
  Number weight, left, right, entry;

  /// Brings a weight that is not 0 between 2^-24 and 2^24. Returns whether it was outside.
  bool rescale() {
    constexpr T kGamma = 4096;
    for (bool rescaled = false;; rescaled = true) {
      const T size = std::abs(static_cast<T>(weight));
      if (size > 1 / (kGamma * kGamma) && size < kGamma * kGamma) return rescaled;
      const Number factor = size > 1 ? kGamma : 1 / kGamma;
      *this = {weight / (factor * factor), left * factor, right * factor, entry * factor};
    }
  }
};

template <class T>
ModifiedRotation<T> refuse_rotmg(T& d1, T& d2, T& x1) {
  d1 = d2 = x1 = 0;
  return {-1, 0, 0, 0, 0};
}

/// rotmg for finite arguments with d1 >= 0 and d2 y1 != 0, in the arithmetic of Number.
template <class Number, class T>
ModifiedRotation<T> rotmg_in(T& d1, T& d2, T& x1, T y1) {
  const Number one = 1, x = x1, y = y1, p1 = d1 * x, p2 = d2 * y;
  const T share = static_cast<T>((p1 * x) / (p2 * y));
  const bool keeps_order = std::abs(share) > 1;
  if (!keeps_order && d2 < 0) return refuse_rotmg(d1, d2, x1);

  using Row = WeightedRow<T, Number>;
  const Number u = 1 + (keeps_order ? 1 / share : share);
  Row top = keeps_order ? Row{d1 / u, one, p2 / p1, x * u} : Row{d2 / u, p1 / p2, one, y * u};
  Row bottom = keeps_order ? Row{d2 / u, -y1 / x, one, 0} : Row{d1 / u, -1, x / y, 0};
  const bool top_rescaled = top.rescale(), bottom_rescaled = d1 != 0 && bottom.rescale();

  d1 = static_cast<T>(top.weight);
  d2 = static_cast<T>(bottom.weight);
  x1 = static_cast<T>(top.entry);
  const T flag = top_rescaled || bottom_rescaled ? -1 : keeps_order ? 0 : 1;
  return {flag, static_cast<T>(top.left), static_cast<T>(bottom.left), static_cast<T>(top.right),
          static_cast<T>(bottom.right)};
}

/// The H that takes (x1, y1) to (x1', 0) and has H^T diag(d1', d2') H = diag(d1, d2). All four of
/// its entries are filled in. An output is finite whenever its true value is.
template <class T>
ModifiedRotation<T> rotmg(T& d1, T& d2, T& x1, T y1) {
  if (!std::isfinite(d1) || !std::isfinite(d2) || !std::isfinite(x1) || !std::isfinite(y1)) {
    constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
    d1 = d2 = x1 = kNan;
    return {-1, kNan, kNan, kNan, kNan};
  }
  if (d1 < 0) return refuse_rotmg(d1, d2, x1);
  if (d2 == 0 || y1 == 0) return {};

  // Six such factors stay in range.
  constexpr auto kLarge = static_cast<T>(sizeof(T) == sizeof(float) ? 0x1p16 : 0x1p128);
  const auto is_moderate = [](T a) { return std::abs(a) > 1 / kLarge && std::abs(a) < kLarge; };
  if (is_moderate(d1) && is_moderate(d2) && is_moderate(x1) && is_moderate(y1))
    return rotmg_in<T>(d1, d2, x1, y1);
  return rotmg_in<Unbounded<T>>(d1, d2, x1, y1);
}

}  // namespace symplan::numeric
