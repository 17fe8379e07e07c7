// The measurements that every Cholesky contender goes through.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "bench/support/matrix.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {

/// Construction analyzes a matrix, which must outlive the solver. Every failure throws.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// Takes the values in the matrix's own order.
  virtual void factorize() = 0;
  /// b and x hold `columns` columns, one after the other.
  virtual void solve(std::span<const double> b, std::span<double> x, int columns) = 0;
};

using Analyze = std::function<std::unique_ptr<Solver>()>;

/// Reports the seconds of each phase, if every answer is right. `half` is either triangle. The
/// phases after the first solve use `analyze_for_reuse`, where there is one.
void measure_times(const Trial& trial, const std::string& contender, const Matrix& half,
                   const Analyze& analyze, const Analyze& analyze_for_reuse = {});

/// Factors and solves once, and reports the peak memory of the process if the answer is right.
void measure_memory(const Trial& trial, const std::string& contender, const Matrix& half,
                    Solver& solver);

}  // namespace symplan::bench
