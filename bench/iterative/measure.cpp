#include "bench/iterative/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "bench/support/clock.hpp"

namespace symplan::bench {
namespace {

constexpr double kGoal = 1e-8;

double norm(std::span<const double> vector) {
  return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

/// Each time is the least over the repeats.
struct Outcome {
  static constexpr double kNever = std::numeric_limits<double>::infinity();
  double total_seconds = kNever, set_up_seconds = kNever, iterating_seconds = kNever;
  std::int64_t iterations = 0;
  double relative_residual = kNever;
};

Outcome repeat(const Effort& effort, const Matrix& lower, const SetUp& set_up, double tolerance) {
  const std::vector<double> b = random_vector(lower.size());
  std::vector<double> x;
  std::unique_ptr<Method> method;
  Outcome outcome;

  const auto from_scratch = [&] {
    const Stopwatch setting_up;
    method = set_up();
    outcome.set_up_seconds = std::min(outcome.set_up_seconds, setting_up.seconds());
    const Stopwatch iterating;
    outcome.iterations = method->solve(b, x, tolerance);
    outcome.iterating_seconds = std::min(outcome.iterating_seconds, iterating.seconds());
  };
  outcome.total_seconds = fastest(effort, from_scratch, [&] {
    method.reset();
    x.assign(b.size(), 0);
  });
  outcome.relative_residual = norm(residual(lower, Shape::symmetric, x, b)) / norm(b);
  return outcome;
}

}  // namespace

double measure_method(const Trial& trial, const std::string& contender, const Matrix& lower,
                      const SetUp& set_up) {
  // The peers stop on a recurrence, which can run ahead of the true residual.
  for (const double tolerance : {kGoal, 0.9 * kGoal, 0.5 * kGoal, 0.1 * kGoal}) {
    const Outcome outcome = repeat(trial.effort("solve", 2), lower, set_up, tolerance);
    if (!(outcome.relative_residual <= kGoal)) continue;
    trial.report(contender, "solve", outcome.total_seconds);
    trial.report(contender, "set-up", outcome.set_up_seconds);
    trial.report(contender, "iterations", outcome.iterations);
    trial.report(contender, "relative residual", outcome.relative_residual);
    return outcome.iterating_seconds / std::max<std::int64_t>(outcome.iterations, 1);
  }
  throw std::runtime_error(contender + " does not bring the true residual to 1e-8");
}

}  // namespace symplan::bench
