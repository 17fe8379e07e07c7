#include "codegen/factor_pattern.hpp"

#include <algorithm>
#include <tuple>

namespace symplan::codegen {
namespace {

Lists<Index> rows_below(const symbolic::Graph& graph, const symbolic::EliminationTree& tree) {
  Lists<Index> rows;
  symbolic::for_each_factor_column(graph, tree, [&](Index, std::span<const Index> column) {
    rows.push_list(column.subspan(1));
  });
  return rows;
}

// A chain of columns with nested patterns may go in any order, at no cost in fill. Sorting it by
// the first column that touches each brings the rows of a descendant together, into few tiles.
// The unknowns in `last` keep their places, at the tops of their chains.
Array<Index> with_chains_sorted(const symbolic::EliminationTree& tree, const Lists<Index>& rows,
                                std::span<const Index> last) {
  std::vector<bool> is_last(tree.size());
  for (const Index unknown : last) is_last[unknown] = true;

  Array<Index> top = symbolic::identity_permutation(tree.size()), lengths(tree.size());
  std::vector<bool> is_continued(tree.size());
  for (Index column = tree.size() - 1; column >= 0; --column) {
    const Index parent = tree.parents[column];
    if (parent != kNone && !is_continued[parent] &&
        tree.counts[column] == tree.counts[parent] + 1) {
      is_continued[parent] = true;
      top[column] = top[parent];
    }
    ++lengths[top[column]];
  }

  Array<Index> first_touch = top;
  for (Index column = 0; column < tree.size(); ++column)
    for (const Index row : rows[column])
      if (top[row] != top[column] && lengths[top[row]] > kSide && !is_last[tree.permutation[row]])
        first_touch[row] = std::min(first_touch[row], column);

  Array<Index> order = symbolic::identity_permutation(tree.size());
  std::ranges::sort(order, {}, [&](Index j) { return std::tuple(top[j], first_touch[j], j); });
  return symbolic::gathered(tree.permutation, order);
}

}  // namespace

FactorPattern::FactorPattern(const symbolic::Analysis& analysis)
    : tree(symbolic::postordered(analysis.tree)) {
  const symbolic::Graph graph = symbolic::graph_of(analysis.pattern, analysis.triangle);
  rows = rows_below(graph, tree);
  // The caller may have chosen an order for its pivots, and those of a postorder are the same.
  if (analysis.ordering == Ordering::natural || analysis.ordering == Ordering::given) return;
  const auto last = std::span(analysis.tree.permutation).last(analysis.last_unknowns);
  tree = symbolic::eliminate(graph, with_chains_sorted(tree, rows, last));
  rows = rows_below(graph, tree);
}

}  // namespace symplan::codegen
