#include "symbolic/dense/plan.hpp"

namespace symplan::symbolic {
namespace {

Structure one_front(Index size, const Tiling& tiling) {
  Structure structure;
  structure.supernodes = {{{size, 0, false}}, {kNone}, Array<Index>(size, 0)};
  structure.pivots.push_list(identity_permutation(size));
  structure.rows.close_list();
  structure.cluster_children.close_list();
  structure.is_deferred = {false};
  Cluster& cluster = structure.clusters.emplace_back();
  cluster.fronts = {0, 1};
  cluster.pivots = {0, size};
  cluster.tiling = tiling;
  return structure;
}

}  // namespace

DensePlan plan_dense(Index size, const Granularity& granularity) {
  DensePlan plan;
  plan.size = size;
  const auto add_strip = [&](Index first, Index width) {
    plan.strips.push_back({{first, first + width}, plan.cells});
    plan.cells += Offset{round_up(size - first, kMostLanes)} * width;
  };
  if (!Tiling::is_needed(size, 0, granularity.tile)) {
    add_strip(0, size);
    return plan;
  }
  const Tiling tiling(size, 0, granularity.tile);
  for (Index strip = 0; strip < tiling.strips(); ++strip)
    add_strip(tiling.first_row(strip, 1), tiling.size(strip));
  plan.program = build_factor_program(one_front(size, tiling), granularity);
  return plan;
}

}  // namespace symplan::symbolic
