#include "symbolic/ordering/choose.hpp"

#include <limits>
#include <mutex>

#include "symbolic/ordering/dissection.hpp"
#include "symbolic/ordering/greedy.hpp"
#include "symbolic/ordering/methods.hpp"
#include "symbolic/supernodes.hpp"
#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

// How a greedy ordering completes a dissection. No one way is best for all graphs.
struct Completion {
  int joined_lowest, joined_highest;
  Greed greed;
};

constexpr Completion kUsualCompletion{1, 3, Greed::root_fill};
constexpr std::array kOtherCompletions{
    Completion{1, 0, Greed::root_fill},  Completion{1, 5, Greed::root_fill},
    Completion{3, 3, Greed::root_fill},  Completion{1, 99, Greed::root_fill},
    Completion{3, 99, Greed::mean_fill}, Completion{1, 4, Greed::degree},
    Completion{2, 6, Greed::degree},     Completion{5, 4, Greed::mean_fill}};

// The share of the predicted time that each further effort is expected to save.
constexpr double kGainOfDissection = 0.45;
constexpr double kGainOfVariant = 0.08;
constexpr double kGainOfRepeat = 0.03;
// No variant of a method makes up for more than this factor.
constexpr double kHopeless = 1.3;
constexpr int kThoroughTries = 4;
constexpr std::uint32_t kMostDissections = 3;
constexpr double kVerticesPerThread = 500;

ChosenOrdering from_library(const Graph& graph, Ordering method) {
  return {method,
          eliminate(graph, method == Ordering::amd     ? amd_ordering(graph)
                           : method == Ordering::metis ? metis_ordering(graph)
                                                       : identity_permutation(graph.size()))};
}

// Tries orderings for as long as the time that they may save exceeds the time that they take.
class Contest {
 public:
  Contest(const Graph& graph, const AnalysisOptions& options)
      : graph_(graph), options_(options), compressed_(graph) {}

  ChosenOrdering run() {
    const bool greedy = options_.ordering != Ordering::dissection;
    const bool dissect = options_.ordering != Ordering::min_fill;
    const double greedy_cost =
        greedy ? enter(1, [&](int) { return min_fill(Greed::root_fill); }) : 0;
    if (dissect && (!greedy || is_worth(dissection_price(1), kGainOfDissection))) try_dissections();
    if (greedy && greedy_cost < kHopeless * best_cost_ && is_worth(greedy_price(), kGainOfVariant))
      enter(kOtherGreeds.size(), [&](int variant) { return min_fill(kOtherGreeds[variant]); });
    if (greedy && dissect) try_libraries();
    return std::move(best_);
  }

 private:
  static constexpr std::array kOtherGreeds{Greed::mean_fill, Greed::fill, Greed::degree};

  bool is_worth(double price, double gain) const {
    return price < gain * best_cost_ * static_cast<double>(options_.expected_factorizations);
  }

  double greedy_price() const {
    return cost::greedy_ordering(graph_.size(), std::ssize(graph_.items));
  }

  double dissection_price(int tries) const {
    const WeightedGraph& graph = compressed_.graph();
    return tries * cost::dissection(graph.size(), std::ssize(graph.neighbours.items)) +
           greedy_price();
  }

  ChosenOrdering ordered(Ordering method, std::span<const Index> stages, Greed greed) const {
    const std::vector<Index> order = greedy_ordering(compressed_.graph(), stages, greed);
    return {method, eliminate(graph_, compressed_.expanded(order))};
  }

  ChosenOrdering min_fill(Greed greed) const {
    return ordered(Ordering::min_fill, std::vector<Index>(compressed_.graph().size()), greed);
  }

  // Makes some candidates, in parallel, and keeps the best. Returns the cost of the first.
  template <class Make>
  double enter(std::size_t count, Make make) {
    const int workers =
        count > 1 ? usable_threads(graph_.size() / kVerticesPerThread, options_.threads) : 1;
    double first_cost = 0;
    Index winner = kNone;
    std::mutex mutex;
    for_each_index(static_cast<Index>(count), workers, [&](Index index) {
      ChosenOrdering candidate = make(index);
      const double cost = find_supernodes(candidate.tree, {}).cost();
      const std::scoped_lock lock(mutex);
      if (index == 0) first_cost = cost;
      // A tie goes to the earlier candidate, whichever finishes first.
      if (std::pair(cost, index) >= std::pair(best_cost_, winner)) return;
      best_cost_ = cost;
      winner = index;
      best_ = std::move(candidate);
    });
    return first_cost;
  }

  void try_dissections() {
    for (std::uint32_t seed = 0; seed < kMostDissections; ++seed) {
      const bool thorough =
          best_cost_ < kUnset && is_worth(dissection_price(kThoroughTries), kGainOfRepeat);
      if (seed > 0 && !thorough) return;
      const Dissection dissection(compressed_.graph(), {thorough ? kThoroughTries : 1, seed},
                                  options_.threads);
      const auto completed = [&](Completion how) {
        return ordered(Ordering::dissection,
                       dissection.stages(how.joined_lowest, how.joined_highest), how.greed);
      };
      const double cost = enter(1, [&](int) { return completed(kUsualCompletion); });
      if (cost > kHopeless * best_cost_) return;
      if (is_worth(kOtherCompletions.size() * greedy_price(), kGainOfVariant))
        enter(kOtherCompletions.size(), [&](int how) { return completed(kOtherCompletions[how]); });
    }
  }

  // With time to spare, the choice is never worse than any ordering that can be named.
  void try_libraries() {
    for (const Ordering method : {Ordering::natural, Ordering::amd, Ordering::metis}) {
      const double price = method == Ordering::metis
                               ? cost::dissection(graph_.size(), std::ssize(graph_.items))
                               : greedy_price();
      if (is_worth(price, kGainOfRepeat))
        enter(1, [&](int) { return from_library(graph_, method); });
    }
  }

  static constexpr double kUnset = std::numeric_limits<double>::infinity();

  const Graph& graph_;
  const AnalysisOptions& options_;
  CompressedGraph compressed_;
  ChosenOrdering best_{};
  double best_cost_ = kUnset;
};

}  // namespace

ChosenOrdering choose_ordering(const Graph& graph, const AnalysisOptions& options) {
  const Ordering method = options.ordering;
  ChosenOrdering chosen =
      method == Ordering::natural || method == Ordering::amd || method == Ordering::metis
          ? from_library(graph, method)
          : Contest(graph, options).run();
  if (chosen.method != Ordering::natural) chosen.tree = postordered(chosen.tree);
  return chosen;
}

}  // namespace symplan::symbolic
