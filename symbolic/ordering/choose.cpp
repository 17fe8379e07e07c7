#include "symbolic/ordering/choose.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include "symbolic/ordering/candidates.hpp"
#include "symbolic/ordering/crossover.hpp"
#include "symbolic/ordering/methods.hpp"
#include "symbolic/ordering/no_fill.hpp"
#include "symbolic/ordering/reuse.hpp"
#include "symbolic/ordering/room.hpp"
#include "symbolic/supernodes.hpp"
#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

// No one way to complete a dissection is best for all graphs, or for all parts of one.
constexpr int kAllLevels = 99;
constexpr Completion kUsualCompletion{1, 3, Greed::root_fill};
constexpr std::array kOtherCompletions{Completion{1, 0, Greed::root_fill},
                                       Completion{1, 5, Greed::root_fill},
                                       Completion{3, 3, Greed::root_fill},
                                       Completion{1, kAllLevels, Greed::root_fill},
                                       Completion{3, kAllLevels, Greed::mean_fill},
                                       Completion{1, 4, Greed::degree},
                                       Completion{2, 6, Greed::degree},
                                       Completion{5, 4, Greed::mean_fill}};
constexpr std::array kOtherGreeds{Greed::mean_fill, Greed::fill, Greed::degree};

// The share of the predicted time that each further effort is expected to save.
constexpr double kGainOfQuickDissection = 0.3;
constexpr double kGainOfMinFill = 0.1;
constexpr double kGainOfDissection = 0.2;
constexpr double kGainOfVariant = 0.08;
constexpr double kGainOfRepeat = 0.03;
// No variant of a method makes up for more than this factor.
constexpr double kHopeless = 1.3;
constexpr int kThoroughTries = 4;
constexpr std::uint32_t kMostDissections = 3;
// A mended ordering is good enough while its flops stay within this factor of a fresh one's.
constexpr double kToleratedGrowth = 1.1;

double price(double (*method)(Index, Offset), const Graph& graph) {
  return method(graph.size(), std::ssize(graph.items));
}

// Costs far less to find than the supernodes' cost.
double rough_cost(const EliminationTree& tree) {
  return cost::factorization(tree.entries(), tree.flops());
}

// Moves the last unknowns to the end, in their stated order.
EliminationTree ending_with(std::span<const Index> last, const Graph& graph, Array<Index> order) {
  if (!last.empty()) {
    std::vector<bool> is_last(graph.size());
    for (const Index unknown : last) is_last[unknown] = true;
    std::erase_if(order, [&](Index unknown) { return is_last[unknown]; });
    order.insert(order.end(), last.begin(), last.end());
  }
  return eliminate(graph, std::move(order));
}

// From a tree in postorder, in which the last unknowns are late, to one that ends with them.
EliminationTree constrained(const Graph& graph, EliminationTree tree,
                            const AnalysisOptions& options) {
  if (options.last.empty()) return tree;
  return postordered(ending_with(options.last, graph, std::move(tree.permutation)),
                     count_of(options.last));
}

bool is_ours(Ordering method) {
  return method != Ordering::natural && method != Ordering::amd && method != Ordering::metis;
}

ChosenOrdering from_library(const Graph& graph, Ordering method, const AnalysisOptions& options) {
  if (method == Ordering::natural)
    return {method, ending_with(options.last, graph, identity_permutation(graph.size()))};
  Array<Index> order = method == Ordering::amd ? amd_ordering(graph) : metis_ordering(graph);
  return {method,
          postordered(ending_with(options.last, graph, std::move(order)), count_of(options.last))};
}

bool may_keep_own_order(const AnalysisOptions& options) {
  return (options.ordering == Ordering::automatic || options.ordering == Ordering::min_degree) &&
         options.last.empty() && options.block_sizes.empty();
}

// Without fill, only the shapes of the supernodes are left to improve.
bool is_good_enough(const EliminationTree& without_fill, const Graph& graph,
                    const AnalysisOptions& options) {
  return options.ordering == Ordering::min_degree ||
         price(cost::greedy_ordering, graph) >=
             kGainOfMinFill * rough_cost(without_fill) *
                 static_cast<double>(options.expected_factorizations);
}

// Tries orderings for as long as the time that they may save exceeds the time that they take.
class Contest {
 public:
  Contest(const Graph& graph, const AnalysisOptions& options)
      : graph_(graph), options_(options), candidates_(graph, options) {}

  /// An order without fill takes the place of minimum degree's.
  ChosenOrdering run(std::optional<EliminationTree> without_fill) {
    switch (options_.ordering) {
      case Ordering::min_degree: return entry(Ordering::min_degree, candidates_.min_degree());
      case Ordering::min_fill:
        start_with(min_fill(Greed::root_fill));
        if (may_come_to_fit(best_.tree)) try_other_greeds();
        break;
      case Ordering::dissection:
        start_with(quick_dissection());
        if (may_come_to_fit(best_.tree)) try_dissections();
        break;
      default: try_all(without_fill ? std::move(*without_fill) : candidates_.min_degree());
    }
    return std::move(best_);
  }

 private:
  void try_all(EliminationTree by_min_degree) {
    start_with(entry(Ordering::min_degree, std::move(by_min_degree)));
    const double min_degree_cost = best_cost_;
    double dissection_cost = 0;
    if (is_worth(price(cost::quick_dissection, candidates_.graph()), kGainOfQuickDissection))
      dissection_cost = enter(1, [&](int) { return quick_dissection(); });
    // In a band with holes, the caller's own order can have half the fill of both.
    if (!may_come_to_fit(best_.tree) &&
        !may_come_to_fit(from_library(graph_, Ordering::natural, options_).tree))
      return;
    double min_fill_cost = std::numeric_limits<double>::infinity();
    // It can gain only as far as it improves on minimum degree.
    if (is_worth(greedy_price(),
                 std::max(kGainOfRepeat, 1 - (1 - kGainOfMinFill) * min_degree_cost / best_cost_)))
      min_fill_cost = enter(1, [&](int) { return min_fill(Greed::root_fill); });
    if (!has_no_small_separators(dissection_cost)) try_dissections();
    if (min_fill_cost < kHopeless * best_cost_) try_other_greeds();
    if (options_.block_sizes.empty()) try_libraries();
  }

  void try_other_greeds() {
    if (is_worth(greedy_price(), kGainOfVariant))
      enter(kOtherGreeds.size(), [&](int variant) { return min_fill(kOtherGreeds[variant]); });
  }

  void try_dissections() {
    if (!is_worth(dissection_price(1), kGainOfDissection)) return;
    for (std::uint32_t seed = 0; seed < kMostDissections; ++seed) {
      const bool thorough = is_worth(dissection_price(kThoroughTries), kGainOfRepeat);
      if (seed > 0 && !thorough) return;
      const Dissection dissection = candidates_.dissect(
          {.is_quick = false, .tries = thorough ? kThoroughTries : 1, .seed = seed});
      const EliminationTree usual = candidates_.completed(dissection, kUsualCompletion);
      const double cost = enter(1, [&](int) { return entry(Ordering::dissection, usual); });
      if (cost > kHopeless * best_cost_) return;
      if (is_worth(kOtherCompletions.size() * greedy_price(), kGainOfVariant))
        enter(1,
              [&](int) { return entry(Ordering::dissection, best_of_parts(dissection, usual)); });
    }
  }

  // The completions of one dissection have many subtrees in common.
  EliminationTree best_of_parts(const Dissection& dissection, EliminationTree best) const {
    std::array<EliminationTree, kOtherCompletions.size()> others;
    for_each_index(count_of(others), workers(), [&](Index how) {
      others[how] = candidates_.completed(dissection, kOtherCompletions[how]);
    });
    for (const EliminationTree& other : others) best = crossover(graph_, best, other);
    return best;
  }

  // METIS is left out: it shares rand() with the caller's other threads, so it may not repeat.
  void try_libraries() {
    for (const Ordering method : {Ordering::natural, Ordering::amd})
      if (is_worth(price(cost::greedy_ordering, graph_), kGainOfRepeat))
        enter(1, [&](int) { return from_library(graph_, method, options_); });
  }

  ChosenOrdering entry(Ordering method, EliminationTree tree) const {
    return {method, constrained(graph_, std::move(tree), options_)};
  }

  ChosenOrdering min_fill(Greed greed) const {
    return entry(Ordering::min_fill, candidates_.min_fill(greed));
  }

  ChosenOrdering quick_dissection() const {
    return entry(Ordering::dissection, candidates_.quick_dissection());
  }

  // As in a random graph. A thorough dissection is slowest there, and cannot win.
  bool has_no_small_separators(double dissection_cost) const {
    return dissection_cost > kHopeless * best_cost_ &&
           std::ranges::max(best_.tree.counts) > graph_.size() / 4;
  }

  int workers() const {
    return usable_threads(graph_.size() / kVerticesPerThread, options_.threads);
  }

  bool is_worth(double price, double gain) const {
    return price < gain * best_cost_ * static_cast<double>(options_.expected_factorizations);
  }

  double greedy_price() const {
    return price(cost::greedy_ordering, candidates_.graph()) + cost::judging(graph_.size());
  }

  double dissection_price(int tries) const {
    return tries * price(cost::dissection, candidates_.graph()) + greedy_price();
  }

  // Telling near rivals apart takes their supernodes, which pays only for many factorizations.
  void start_with(ChosenOrdering first) {
    best_ = std::move(first);
    best_cost_ = rough_cost(best_.tree);
    is_judging_finely_ = is_worth(greedy_price(), kGainOfVariant);
    if (is_judging_finely_) best_cost_ = cost_of(best_.tree);
  }

  double cost_of(const EliminationTree& tree) const {
    return is_judging_finely_ ? find_supernodes(tree, {}).cost() : rough_cost(tree);
  }

  // Makes some candidates, in parallel, and keeps the best. Returns the cost of the first.
  template <class Make>
  double enter(std::size_t count, Make make) {
    double first_cost = 0;
    Index winner = kNone;
    std::mutex mutex;
    for_each_index(static_cast<Index>(count), count > 1 ? workers() : 1, [&](Index index) {
      ChosenOrdering candidate = make(index);
      const double cost = cost_of(candidate.tree);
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

  const Graph& graph_;
  const AnalysisOptions& options_;
  Candidates candidates_;
  ChosenOrdering best_{};
  double best_cost_ = 0;
  bool is_judging_finely_ = false;
};

}  // namespace

ChosenOrdering choose_ordering(const Graph& graph, const AnalysisOptions& options) {
  require_room_for_factor(graph, options.threads);
  if (!is_ours(options.ordering)) return from_library(graph, options.ordering, options);
  std::optional<EliminationTree> without_fill;
  if (may_keep_own_order(options)) without_fill = order_without_fill(graph);
  if (without_fill && is_good_enough(*without_fill, graph, options))
    return {Ordering::min_degree, std::move(*without_fill)};
  return Contest(graph, options).run(std::move(without_fill));
}

ChosenOrdering choose_ordering(const Graph& graph, EarlierOrdering earlier,
                               const AnalysisOptions& options) {
  std::optional<EliminationTree> tree;
  if (options.ordering != Ordering::natural)
    tree = mended(graph, earlier.tree, std::move(earlier.is_changed), options);
  if (!tree) return choose_ordering(graph, options);

  ChosenOrdering reused{Ordering::reused, constrained(graph, std::move(*tree), options),
                        earlier.fresh_flops > 0 ? earlier.fresh_flops : earlier.tree.flops()};
  const double flops = reused.tree.flops();
  const double loss = cost::factorization(0, flops - kToleratedGrowth * reused.fresh_flops) *
                      static_cast<double>(options.expected_factorizations);
  if (loss <= price(cost::quick_dissection, graph)) return reused;

  ChosenOrdering fresh = choose_ordering(graph, options);
  if (fresh.tree.flops() < flops) return fresh;
  reused.fresh_flops = flops;
  return reused;
}

}  // namespace symplan::symbolic
