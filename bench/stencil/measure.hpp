// Times one contender on one grid.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bench/stencil/problem.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {

/// A Contender is made from the problem, the first values and the threads. Its run(source) takes
/// the problem's steps, and returns the values.
template <class T, class Contender>
void measure_steps(const Trial& trial, const std::string& name, const GridProblem& problem) {
  std::vector<T> u(problem.points()), source(problem.has_source ? u.size() : 0);
  fill_randomly<T>(u, 1);
  fill_randomly<T>(source, 2);
  Contender contender(problem, std::move(u), trial.threads);

  const Stopwatch first;
  const std::span<const T> result = contender.run(source);
  double seconds = first.seconds();
  trial.report(name, "checksum", checksum(std::as_bytes(result)));

  // A run of seconds averages out its own noise.
  constexpr double kLongRun = 2;
  if (seconds < kLongRun)
    seconds = fastest_call(trial.effort("steps", 1), [&] { contender.run(source); });
  trial.report(name, "steps", seconds);
}

/// The whole of main().
template <template <class> class Contender>
int run_stencil_trial(int argc, char** argv, const std::string& name) {
  return run_trial(argc, argv, {}, [&](const Trial& trial) {
    const GridProblem problem(trial.input);
    if (problem.is_float)
      measure_steps<float, Contender<float>>(trial, name, problem);
    else
      measure_steps<double, Contender<double>>(trial, name, problem);
  });
}

}  // namespace symplan::bench
