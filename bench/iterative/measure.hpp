// The measurement that every contender's conjugate gradients go through.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "bench/support/matrix.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {

inline constexpr int kMaxIterations = 10000;

/// Construction is the set-up, from a matrix that outlives the method. Every failure throws.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  /// Starts from x = 0, and returns the iterations that it took.
  virtual std::int64_t solve(std::span<const double> b, std::span<double> x, double tolerance) = 0;
};

using SetUp = std::function<std::unique_ptr<Method>()>;

/// Reports the times and the iterations to a true relative residual of 1e-8, and returns the
/// seconds of one iteration.
double measure_method(const Trial& trial, const std::string& contender, const Matrix& lower,
                      const SetUp& set_up);

}  // namespace symplan::bench
