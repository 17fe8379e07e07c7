#include <metis.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <new>
#include <string>

#include <symplan/error.hpp>

#include "symbolic/ordering/methods.hpp"

namespace symplan::symbolic {
namespace {

static_assert(std::is_same_v<idx_t, Index>, "METIS must be built with 32-bit indices");

// METIS reseeds rand() and replaces two signal handlers. While this lives, it has a generator of
// its own; afterwards the program has its own back, and its handlers with their flags and masks.
class BorrowedProcessState {
 public:
  BorrowedProcessState() : callers_generator_(initstate(1, generator_.data(), generator_.size())) {
    for (std::size_t i = 0; i < kSignals.size(); ++i)
      sigaction(kSignals[i], nullptr, &handlers_[i]);
  }

  BorrowedProcessState(const BorrowedProcessState&) = delete;
  BorrowedProcessState& operator=(const BorrowedProcessState&) = delete;

  ~BorrowedProcessState() {
    for (std::size_t i = 0; i < kSignals.size(); ++i)
      sigaction(kSignals[i], &handlers_[i], nullptr);
    setstate(callers_generator_);
  }

 private:
  static constexpr std::array kSignals{SIGABRT, SIGTERM};
  static inline std::mutex mutex_;

  std::scoped_lock<std::mutex> lock_{mutex_};
  alignas(std::int32_t) std::array<char, 128> generator_{};
  char* callers_generator_;
  std::array<struct sigaction, kSignals.size()> handlers_{};
};

}  // namespace

Array<Index> metis_ordering(const Graph& graph) {
  Index n = graph.size();
  if (graph.items.empty()) return identity_permutation(n);
  if (std::ssize(graph.items) > kMaxIndex)
    throw Error("too large: METIS cannot order a graph of " +
                std::to_string(graph.items.size() / 2) + " edges");

  Array<Index> starts(graph.starts.begin(), graph.starts.end());
  Array<Index> order(n), inverse(n);
  const BorrowedProcessState borrowed;
  const int outcome = METIS_NodeND(&n, starts.data(), const_cast<Index*>(graph.items.data()),
                                   nullptr, nullptr, order.data(), inverse.data());
  if (outcome == METIS_ERROR_MEMORY) throw std::bad_alloc();
  if (outcome != METIS_OK) throw Error("METIS failed with code " + std::to_string(outcome));
  return order;
}

}  // namespace symplan::symbolic
