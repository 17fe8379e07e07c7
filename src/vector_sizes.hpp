// Sums and norms of vectors whose entries are computed on the way.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "src/checks.hpp"

namespace symplan {

/// The sum or the greatest of term(i), in several chains that do not wait for each other.
template <class Join, class Term>
double fold(std::size_t count, Join join, Term term) {
  constexpr std::size_t kChains = 4;
  std::array<double, kChains> parts{};
  std::size_t i = 0;
  for (; i + kChains <= count; i += kChains)
    for (std::size_t k = 0; k < kChains; ++k) parts[k] = join(parts[k], term(i + k));
  for (; i < count; ++i) parts[0] = join(parts[0], term(i));
  return std::accumulate(parts.begin(), parts.end(), 0.0, join);
}

template <class Term>
double sum_of_squares(std::size_t count, Term term) {
  return fold(count, std::plus(), [&](std::size_t i) { return term(i) * term(i); });
}

template <class Term>
double largest_of(std::size_t count, Term term) {
  return fold(
      count, [](double a, double b) { return std::max(a, std::abs(b)); }, term);
}

/// A power of two near the size, so that dividing by it is exact.
inline double unit_near(double size) {
  if (!std::isfinite(size)) throw_overflow();
  constexpr auto kExponent = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
  const double normal = std::max(size, std::numeric_limits<double>::min());
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(normal) & kExponent);
}

inline double unit_of(std::span<const double> v) {
  return unit_near(largest_of(v.size(), [&](std::size_t i) { return v[i]; }));
}

/// Scaled, so that no square overflows.
inline double two_norm(std::span<const double> v) {
  const double unit = unit_of(v), scale = 1 / unit;
  return unit * std::sqrt(sum_of_squares(v.size(), [&](std::size_t i) { return v[i] * scale; }));
}

}  // namespace symplan
