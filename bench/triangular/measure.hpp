// The measurements that every triangular contender goes through.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "bench/support/matrix.hpp"
#include "bench/support/trial.hpp"
#include "bench/triangular/sparse_problem.hpp"

namespace symplan::bench {

/// One contender on one triangle. A time is reported only once its answer is found right.
class TriangularRace {
 public:
  /// It must leave b as it was.
  using DenseSolve = std::function<void(std::span<const double> b, std::span<double> x)>;

  TriangularRace(const Trial& trial, std::string contender)
      : trial_(trial), contender_(std::move(contender)), lower_(trial.load()) {}

  /// In compressed columns.
  const Matrix& lower() const { return lower_; }

  /// The settings "solve", with a random b, and "subnormal", with b = ones and b = e1.
  void time_dense(const DenseSolve& solve);

  /// `answer` is not timed. It returns the last x, whose rows may be in any order.
  template <class Solve, class Answer>
  void time_sparse(const std::string& name, const SparseProblem& problem, Solve solve,
                   Answer answer) {
    const std::string phase = name + ' ' + std::to_string(problem.percent) + '%';
    const double seconds = fastest_call(trial_.effort(phase), solve);
    const auto [rows, values] = answer();
    check_sparse(problem, rows, values);
    report(phase, seconds);
  }

  void report(const std::string& quantity, double value) const {
    trial_.report(contender_, quantity, value);
  }

  /// The largest of all that were checked.
  double backward_error() const { return backward_error_; }

 private:
  void time_dense(const std::string& phase, std::span<const double> b, const DenseSolve& solve);
  void check(std::span<const double> x, std::span<const double> b);
  void check_sparse(const SparseProblem& problem, std::span<const std::int32_t> x_rows,
                    std::span<const double> x_values);

  const Trial& trial_;
  std::string contender_;
  Matrix lower_;
  double backward_error_ = 0;
};

}  // namespace symplan::bench
