// What each kind of preconditioner supplies.
#pragma once

#include <symplan/preconditioners.hpp>

#include "src/iterative/input.hpp"

namespace symplan::iterative {

template <class T>
class Approximation {
 public:
  template <class Options>
  Approximation(const Pattern& pattern, const Options& options)
      : input(pattern, options.triangle, options.threads) {}
  virtual ~Approximation() = default;

  /// The values have the right count, and those that are read are finite.
  virtual Status factorize(std::span<const T> values) = 0;
  /// b and x have the right size, and are the same or apart. Throws if either is not finite.
  virtual void solve(std::span<const T> b, std::span<T> x) const = 0;

  Input<T> input;
};

}  // namespace symplan::iterative
