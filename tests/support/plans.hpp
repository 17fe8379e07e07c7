// Plans that are cut finely, so that small matrices reach the paths of large ones.
#pragma once

#include <array>

#include <symplan/symplan.hpp>

#include "symbolic/analysis.hpp"

namespace symplan::testing {

inline constexpr std::array kOrderings{Ordering::automatic, Ordering::amd, Ordering::metis,
                                       Ordering::natural, Ordering::dissection};

/// The default; the smallest tasks, with and without a tape; and tasks in between.
inline const std::array<symbolic::Granularity, 4> kGranularities{{
    {},
    {.tile = symbolic::kTileUnit,
     .lightest_cluster = 1,
     .heaviest_cluster = 1,
     .shortest_reuse_window = 0,
     .unknowns_per_move = 1},
    {.longest_tape_column = -1,
     .tile = symbolic::kTileUnit,
     .lightest_cluster = 1,
     .heaviest_cluster = 1,
     .shortest_reuse_window = 0},
    {.longest_tape_column = symbolic::kLongestTapeColumn,
     .tile = 2 * symbolic::kTileUnit,
     .lightest_cluster = 300,
     .heaviest_cluster = 3000,
     .shortest_reuse_window = 0,
     .unknowns_per_move = 21},
}};

inline CholeskyPlan plan_with(const Pattern& pattern, const AnalysisOptions& options,
                              const symbolic::Granularity& granularity) {
  const symbolic::Graph graph = symbolic::graph_of(pattern, options.triangle);
  return CholeskyPlan(std::make_shared<const symbolic::Analysis>(
      pattern, options.triangle, graph, symbolic::choose_ordering(graph, options), granularity));
}

}  // namespace symplan::testing
