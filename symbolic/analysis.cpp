#include "symbolic/analysis.hpp"

#include <string>

#include <symplan/cholesky_plan.hpp>
#include <symplan/error.hpp>

#include "symbolic/forest.hpp"

namespace symplan::symbolic {
namespace {

EliminationTree within_limits(EliminationTree tree) {
  if (tree.entries() > kMaxFactorEntries)
    throw Error("too large: the factor would have " + std::to_string(tree.entries()) +
                " entries, where the limit is " + std::to_string(kMaxFactorEntries));
  return tree;
}

}  // namespace

Analysis::Analysis(const Pattern& pattern, Triangle triangle, const Graph& graph,
                   ChosenOrdering ordering, const Granularity& granularity)
    : pattern(pattern),
      triangle(triangle),
      mirrors(triangle == Triangle::both ? mirrors_of(pattern) : Mirrors{}),
      ordering(ordering.method),
      fresh_flops(ordering.fresh_flops),
      tree(within_limits(std::move(ordering.tree))),
      levels(levels_of(tree.parents)),
      structure(build_structure(graph, tree, granularity)),
      factor_program(build_factor_program(structure, granularity)),
      solve_maps(build_solve_maps(structure, tree)),
      solve_program(build_solve_program(structure, granularity)) {}

const Layout& Analysis::layout(int lanes) const {
  const std::scoped_lock lock(layouts_mutex_);
  std::unique_ptr<const Layout>& layout = layouts_.at(lanes);
  if (!layout)
    layout = std::make_unique<const Layout>(
        build_layout({pattern, triangle, tree.permutation}, structure, factor_program, lanes));
  return *layout;
}

}  // namespace symplan::symbolic
