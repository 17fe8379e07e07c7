// Measures the bandwidth ceiling: how fast threads can read, if they do nothing else.
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

#include "bench/support/trial.hpp"

namespace symplan::bench {
namespace {

using Word = std::uint64_t;

/// More than caches hold, and enough reading to dwarf the start of a thread.
constexpr std::size_t kMemoryBytes = std::size_t{1} << 29;

/// The compressed triangle, b and x.
std::size_t working_set_bytes(const Matrix& lower) {
  return std::span(lower.starts).size_bytes() + std::span(lower.rows).size_bytes() +
         std::span(lower.values).size_bytes() + 2 * sizeof(double) * lower.size();
}

Word sum_repeatedly(std::span<const Word> words, std::size_t passes) {
  Word sum = 0;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    sum = std::accumulate(words.begin(), words.end(), sum);
    asm volatile("" ::: "memory");  // Or the compiler could read once and multiply.
  }
  return sum;
}

double seconds_per_byte(const Trial& trial, std::size_t bytes) {
  const std::size_t share = bytes / sizeof(Word) / trial.threads + 1;
  const std::vector<Word> words(share * trial.threads, 1);
  const std::size_t passes = kMemoryBytes / sizeof(Word) / words.size() + 1;

  const double seconds = fastest(trial.effort("stream"), [&] {
    std::atomic<Word> sum = 0;
    const auto read = [&](int thread) {
      sum += sum_repeatedly(std::span(words).subspan(thread * share, share), passes);
    };
    std::vector<std::jthread> others;
    for (int thread = 1; thread < trial.threads; ++thread) others.emplace_back(read, thread);
    read(0);
    others.clear();
    if (sum != passes * words.size()) throw std::runtime_error("wrong sum");
  });
  return seconds / static_cast<double>(passes * words.size() * sizeof(Word));
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"working-set", "memory"}, [](const Trial& trial) {
    for (const auto& setting : trial.settings) {
      const std::size_t bytes =
          setting == "memory" ? kMemoryBytes : working_set_bytes(trial.load());
      trial.report("stream " + setting, "seconds per byte", seconds_per_byte(trial, bytes));
    }
  });
}
