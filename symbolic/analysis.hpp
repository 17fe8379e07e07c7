// All that the inspector knows about one symmetric pattern.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "symbolic/layout.hpp"
#include "symbolic/mirrors.hpp"
#include "symbolic/ordering/choose.hpp"
#include "symbolic/solve_maps.hpp"
#include "symbolic/solve_program.hpp"

namespace symplan::symbolic {

/// Shared as a constant. Only the layouts are made later, each once, when first asked for.
class Analysis {
 public:
  /// `graph` is that of the pattern's triangle.
  Analysis(const Pattern& pattern, Triangle triangle, const Graph& graph, ChosenOrdering ordering,
           const Granularity& granularity = {}, int threads = 1);

  const Layout& layout(int lanes, int threads = 1) const;

  Pattern pattern;
  Triangle triangle;
  Mirrors mirrors;  // empty unless both triangles are read

  Ordering ordering;
  double fresh_flops;  // as in ChosenOrdering
  EliminationTree tree;
  Array<Index> levels;

  Structure structure;
  FactorProgram factor_program;
  SolveMaps solve_maps;
  SolveProgram solve_program;

 private:
  int workers(int threads) const;

  mutable Lists<Entry> entries_;  // until the first layout has taken them
  mutable std::mutex layouts_mutex_;
  mutable std::array<std::unique_ptr<const Layout>, kMostLanes + 1> layouts_;
};

}  // namespace symplan::symbolic
