// Threads for a batch, or for many right-hand sides.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>

#include "symbolic/threads.hpp"

namespace symplan {

/// Cuts independent items of equal cost into runs, which workers claim.
class Sharing {
 public:
  using Extent = symbolic::Extent;
  using Offset = symbolic::Offset;

  Sharing(Offset items, double cycles_each, int unit, int threads)
      : items_(items),
        run_(symbolic::round_up(static_cast<Offset>(1 + kCyclesPerRun / cycles_each), unit)),
        workers_(symbolic::usable_threads(
            std::min(items * cycles_each / kCyclesPerWorker, std::ceil(1.0 * items / run_)),
            threads)) {}

  int workers() const { return workers_; }

  /// Calls work(items, worker).
  template <class Work>
  void run(const Work& work) const {
    if (workers_ == 1) return work(Extent{0, items_}, 0);
    std::atomic<Offset> next = 0;
    symbolic::run_on_workers(workers_, [&](int worker) {
      for (Extent claim = claim_from(next); !claim.empty(); claim = claim_from(next))
        work(claim, worker);
    });
  }

 private:
  static constexpr double kCyclesPerRun = 20e3;
  static constexpr double kCyclesPerWorker = 75e3;

  // Long stretches at first, for the sake of fetching ahead, and short ones to finish together.
  Extent claim_from(std::atomic<Offset>& next) const {
    const Offset runs = std::max<Offset>(1, (items_ - next) / run_ / (4 * workers_));
    const Offset first = next.fetch_add(runs * run_);
    return {first, std::min(first + runs * run_, items_)};
  }

  Offset items_, run_;
  int workers_;
};

}  // namespace symplan
