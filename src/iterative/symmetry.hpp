// Checks that the two halves of a matrix agree.
#pragma once

#include <limits>

#include "src/iterative/input.hpp"
#include "symbolic/mirrors.hpp"

namespace symplan::iterative {

/// An entry that differs from its mirror by more than the rounding of itself or of its diagonal.
template <class T>
Status find_not_symmetric(const Pattern& pattern, const symbolic::Mirrors& mirrors,
                          std::span<const T> values) {
  using Terms = std::span<const Index>;
  constexpr T kTolerance = 32 * std::numeric_limits<T>::epsilon();
  const auto sum = [&](Terms terms) {
    return std::accumulate(terms.begin(), terms.end(), T{0},
                           [&](T total, Index term) { return total + values[term]; });
  };
  const auto root = [&](Index j) { return std::sqrt(std::abs(sum(mirrors.diagonal_terms[j]))); };
  const auto compare = [&](Terms lower, Terms upper) -> Status {
    const T difference = std::abs(sum(lower) - sum(upper));
    if (difference <= kTolerance * std::abs(sum(lower))) return {};
    const auto [i, j] = pattern.position((lower.empty() ? upper : lower).front());
    if (difference <= kTolerance * root(i) * root(j)) return {};
    return {StatusCode::not_symmetric, std::min(i, j), std::max(i, j)};
  };

  Status status;
  for (auto pair = mirrors.pairs.begin(); status && pair != mirrors.pairs.end(); ++pair)
    status = compare({&pair->lower, 1}, {&pair->upper, 1});
  for (Index group = 0; status && group < mirrors.lower_terms.size(); ++group)
    status = compare(mirrors.lower_terms[group], mirrors.upper_terms[group]);
  return status;
}

}  // namespace symplan::iterative
