#include "symbolic/choose_ordering.hpp"

#include "symbolic/ordering.hpp"
#include "symbolic/supernodes.hpp"

namespace symplan::symbolic {
namespace {

ChosenOrdering by_method(const Graph& graph, Ordering method, int attempt = 0) {
  if (method == Ordering::natural)
    return {method, eliminate(graph, identity_permutation(graph.size()))};
  return {method, postordered(eliminate(graph, method == Ordering::amd
                                                   ? amd_ordering(graph)
                                                   : metis_ordering(graph, attempt)))};
}

double predicted_cost(const ChosenOrdering& ordering) {
  return find_supernodes(ordering.tree, {}).cost();
}

}  // namespace

ChosenOrdering choose_ordering(const Graph& graph, const AnalysisOptions& options) {
  if (options.ordering != Ordering::automatic) return by_method(graph, options.ordering);

  ChosenOrdering best = by_method(graph, Ordering::amd);
  double best_cost = predicted_cost(best);
  const double price = cost::nested_dissection(graph.size(), std::ssize(graph.items) / 2);
  for (int attempt = 0; attempt < KNOB("ATTEMPTS", 1); ++attempt) {
    if (0.5 * best_cost * static_cast<double>(options.expected_factorizations) < price) break;
    ChosenOrdering rival = by_method(graph, Ordering::metis, attempt);
    if (const double cost = predicted_cost(rival); cost < best_cost) {
      best = std::move(rival);
      best_cost = cost;
    }
  }
  return best;
}

}  // namespace symplan::symbolic
