// Parallel work on vectors, with the same bits for any number of threads.
#pragma once

#include <algorithm>
#include <numeric>

#include "numeric/runner.hpp"
#include "numeric/scratch_pool.hpp"
#include "symbolic/iterative/slices.hpp"

namespace symplan::numeric {

/// Cuts [0, size) into independent tasks of a fixed length. Calls may overlap.
class Chunks {
 public:
  Chunks(Index size, double cycles_per_item, int threads, Index length = symbolic::kChunkRows)
      : size_(size),
        length_(length),
        threads_(threads),
        schedule_(symbolic::make_schedule(
            std::vector<float>(symbolic::divide_up(Offset{size}, length),
                               static_cast<float>(cycles_per_item * std::min(size, length))),
            {})) {}

  /// The sum of work(range) over the chunks, added in their order.
  template <class Work>
  double sum(const Work& work) const {
    const Index count = schedule_.size();
    if (count <= 1) return work(Range{0, size_});
    double total = 0;
    const std::size_t runner_size = runner_scratch_bytes(schedule_) / sizeof(double);
    scratch_.lend(count + runner_size, [&](std::span<double> parts) {
      const auto body = [&](Index chunk, int /*worker*/) {
        const Index first = chunk * length_;
        parts[chunk] = work(Range{first, first + std::min(length_, size_ - first)});
      };
      run({schedule_, workers_for(schedule_, threads_),
           std::as_writable_bytes(parts.subspan(count)), body});
      total = std::accumulate(parts.begin(), parts.begin() + count, 0.0);
    });
    return total;
  }

  template <class Work>
  void for_each(const Work& work) const {
    sum([&](Range range) {
      work(range);
      return 0.0;
    });
  }

 private:
  Index size_, length_;
  int threads_;
  Schedule schedule_;
  mutable ScratchPool<double> scratch_;
};

}  // namespace symplan::numeric
