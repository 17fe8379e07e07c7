// What every benchmark program has: a command line, one input, and rows of results.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bench/support/clock.hpp"
#include "bench/support/matrix.hpp"

namespace symplan::bench {

struct Trial {
  /// A Matrix Market file, a snapshot, or the name of a generated matrix.
  std::string input;
  int threads = 1;
  /// Which of the program's settings to run.
  std::vector<std::string> settings;
  double seconds_per_phase = 0.04;
  /// For each phase, the time beyond which repeats are not worth making.
  std::map<std::string, double> hopeless_seconds;
  /// Where memory trials pass an ordering from one contender to the next.
  std::string permutation_file;
  char** command_line = nullptr;

  bool wants(std::string_view setting) const;
  /// The lower triangle of the input.
  Matrix load() const;
  Effort effort(const std::string& phase, int runs = 3) const;
  /// Prints one tab-separated row: input, contender, threads, quantity, value.
  void report(std::string_view contender, std::string_view quantity, double value) const;
};

/// The whole of main(): parses the command line, calls `run`, and returns the exit status.
int run_trial(int argc, char** argv, const std::vector<std::string>& settings,
              const std::function<void(const Trial&)>& run);

}  // namespace symplan::bench
