#include "symbolic/analysis.hpp"

#include <string>

#include <symplan/cholesky_plan.hpp>
#include <symplan/error.hpp>

#include "symbolic/forest.hpp"
#include "symbolic/memory_limit.hpp"
#include "symbolic/pivoting/fronts.hpp"
#include "symbolic/sorted_rows.hpp"
#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kEntriesPerThread = 15e3;

EliminationTree within_limits(EliminationTree tree) {
  const Offset entries = tree.entries();
  if (entries > kMaxFactorEntries)
    throw Error("too large: the factor would have " + std::to_string(entries) +
                " entries, where the limit is " + std::to_string(kMaxFactorEntries));
  // The rest of the plan grows with the factor, so it is not made for one that can never exist.
  if (const double bytes = sizeof(float) * static_cast<double>(entries); is_beyond_memory(bytes))
    require_memory("even in float, a factor of " + std::to_string(entries) + " entries", bytes);
  return tree;
}

}  // namespace

Analysis::Analysis(const Pattern& pattern, Triangle triangle, const Graph& graph,
                   ChosenOrdering ordering, const Granularity& granularity, int threads,
                   const Supernodes* supernodes)
    : pattern(pattern),
      triangle(triangle),
      granularity(granularity),
      ordering(ordering.method),
      fresh_flops(ordering.fresh_flops),
      tree(within_limits(std::move(ordering.tree))) {
  side_by_side(
      workers(threads), [&] { structure = build_structure(graph, tree, granularity, supernodes); },
      [&] { entries_ = entries_by_column(pattern, triangle, tree.permutation); },
      [&] {
        if (triangle == Triangle::both) mirrors = mirrors_of(pattern);
      });
  side_by_side(
      workers(threads), [&] { solve_maps = build_solve_maps(structure, tree); },
      [&] { factor_program = build_factor_program(structure, granularity); },
      [&] { solve_program = build_solve_program(structure, granularity); });
}

int Analysis::workers(int threads) const {
  return usable_threads(static_cast<double>(pattern.entries()) / kEntriesPerThread, threads);
}

const Layout& Analysis::layout(int lanes, int threads) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<const Layout>& layout = layouts_.at(lanes);
  if (layout) return *layout;
  const Lists<Entry> entries = entries_.size() > 0
                                   ? std::exchange(entries_, {})
                                   : entries_by_column(pattern, triangle, tree.permutation);
  Layout made = build_layout(entries, structure, factor_program, lanes, workers(threads));
  made.inputs_may_repeat = !lines_ascend(pattern);
  layout = std::make_unique<const Layout>(std::move(made));
  return *layout;
}

const ColumnBlocks& Analysis::column_blocks(int lanes) const {
  const Layout& cells = layout(lanes);
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<const ColumnBlocks>& blocks = column_blocks_.at(lanes);
  if (!blocks) blocks = std::make_unique<const ColumnBlocks>(structure, cells);
  return *blocks;
}

std::span<const Index> Analysis::levels() const {
  const std::scoped_lock lock(mutex_);
  if (levels_.empty()) levels_ = levels_of(tree.parents);
  return levels_;
}

Numbering Analysis::by_columns() const {
  const std::scoped_lock lock(mutex_);
  if (place_of_column_.empty())
    place_of_column_ = gathered(solve_maps.place_of_unknown, tree.permutation);
  return {structure.pivots.items, place_of_column_};
}

std::shared_ptr<const Analysis> Analysis::in_fronts(int threads) const {
  const std::scoped_lock lock(mutex_);
  if (!in_fronts_) in_fronts_ = plan_in_fronts(*this, threads);
  return in_fronts_;
}

}  // namespace symplan::symbolic
