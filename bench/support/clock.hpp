// Timing by the fastest of several repeats.
#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace symplan::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// How long to go on repeating.
struct Effort {
  int runs = 3;
  double seconds = 0;
  /// Work that takes longer than this cannot win, so its exact time does not matter.
  double hopeless_seconds = std::numeric_limits<double>::infinity();

  bool is_spent(int runs_done, double elapsed, double best) const {
    // Loading code and starting threads can make short first runs look hopeless.
    constexpr double kDwarfsColdStart = 0.1;
    if (best > hopeless_seconds && (runs_done > 2 || best > kDwarfsColdStart)) return true;
    return runs_done >= runs && elapsed >= seconds;
  }
};

/// The seconds of the fastest run of `work`. Before each run comes `reset`, which is not timed.
template <class Work, class Reset = void (*)()>
double fastest(
    const Effort& effort, Work work, Reset reset = [] {}) {
  const auto time_one_run = [&] {
    reset();
    const Stopwatch run;
    work();
    return run.seconds();
  };
  double best = time_one_run();
  const Stopwatch warm_runs;
  for (int runs = 1; !effort.is_spent(runs, warm_runs.seconds(), best); ++runs)
    best = std::min(best, time_one_run());
  return best;
}

/// The seconds of one call of `work`, which may be too quick for the clock and so runs in batches.
template <class Work>
double fastest_call(const Effort& effort, Work work) {
  constexpr double kDwarfsClock = 1e-5, kTick = 1e-9;
  const double estimate = std::max(kTick, fastest(Effort{.runs = 2}, work));
  const int calls = 1 + static_cast<int>(kDwarfsClock / estimate);
  const auto batch = [&] {
    for (int call = 0; call < calls; ++call) work();
  };
  return fastest(effort, batch) / calls;
}

}  // namespace symplan::bench
