#include "symbolic/ordering/crossover.hpp"

#include <algorithm>
#include <array>

#include "symbolic/forest.hpp"
#include "symbolic/supernodes.hpp"

namespace symplan::symbolic {
namespace {

// Each column's equal share of the cost of its supernode.
Array<double> column_costs(const EliminationTree& tree) {
  const Supernodes supernodes = find_supernodes(tree, {});
  Array<double> costs(tree.size());
  for (Index column = 0; column < tree.size(); ++column) {
    const Supernode node = supernodes.nodes[supernodes.node_of_column[column]];
    costs[column] = node.cost() / node.pivots;
  }
  return costs;
}

Array<Index> subtree_sizes(const EliminationTree& tree) {
  return subtree_sums(tree.parents, Array<Index>(tree.size(), 1));
}

// For each vertex, the column of `first` that tops the least common subtree around it, or size().
Array<Index> parts_of(const EliminationTree& first, const EliminationTree& second) {
  const Index size = first.size();
  const Array<Index> first_sizes = subtree_sizes(first), second_sizes = subtree_sizes(second);
  // The columns of `second` over which each subtree of `first` is spread.
  Array<Index> least = gathered(inverse_of(second.permutation), first.permutation), most = least;
  for (Index column = 0; column < size; ++column)
    if (const Index parent = first.parents[column]; parent != kNone) {
      least[parent] = std::min(least[parent], least[column]);
      most[parent] = std::max(most[parent], most[column]);
    }

  Array<Index> parts(size);
  for (Index column = size - 1; column >= 0; --column) {
    const Index spread = most[column] - least[column] + 1, parent = first.parents[column];
    const bool is_common = spread == first_sizes[column] && spread == second_sizes[most[column]];
    const Index above = parent == kNone ? size : parts[first.permutation[parent]];
    parts[first.permutation[column]] = is_common ? column : above;
  }
  return parts;
}

}  // namespace

EliminationTree crossover(const Graph& graph, const EliminationTree& first,
                          const EliminationTree& second) {
  const Array<Index> parts = parts_of(first, second);
  const Array<double> first_costs = column_costs(first), second_costs = column_costs(second);
  Array<double> savings(graph.size() + 1);
  for (Index column = 0; column < graph.size(); ++column) {
    savings[parts[first.permutation[column]]] += first_costs[column];
    savings[parts[second.permutation[column]]] -= second_costs[column];
  }
  Lists<Index> order = collect_lists<Index>(graph.size() + 1, [&](auto emit) {
    for (const Index vertex : first.permutation)
      if (savings[parts[vertex]] <= 0) emit(parts[vertex], vertex);
    for (const Index vertex : second.permutation)
      if (savings[parts[vertex]] > 0) emit(parts[vertex], vertex);
  });
  return postordered(eliminate(graph, std::move(order.items)));
}

}  // namespace symplan::symbolic
