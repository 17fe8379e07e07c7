// The changes that every contender applies to its factor, their timing and their check.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bench/support/trial.hpp"

namespace symplan::bench {

/// W, in compressed columns. Each column lies on one edge of A, as a new spring or branch does.
struct Vectors {
  std::vector<std::int32_t> starts{0}, rows;
  std::vector<double> values;

  std::int32_t rank() const { return static_cast<std::int32_t>(starts.size()) - 1; }
};

class ChangingFactor {
 public:
  virtual ~ChangingFactor() = default;

  /// Not timed: factors A afresh, and puts each W in the contender's own form and order.
  virtual void start(const std::vector<Vectors>& changes) = 0;
  virtual void update(std::size_t change) = 0;
  virtual void downdate(std::size_t change) = 0;
  virtual void solve(std::span<const double> b, std::span<double> x) = 0;
};

/// Reports the mean time of a call, over a series of updates and then the same downdates.
void measure_changes(const Trial& trial, const std::string& contender, const Matrix& lower,
                     ChangingFactor& factor);

}  // namespace symplan::bench
