// All that the inspector knows about one symmetric pattern.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "symbolic/column_blocks.hpp"
#include "symbolic/mirrors.hpp"
#include "symbolic/ordering/choose.hpp"
#include "symbolic/solve_maps.hpp"
#include "symbolic/solve_program.hpp"

namespace symplan::symbolic {

/// Shared as a constant. What the member functions return is made once, when first asked for.
class Analysis {
 public:
  /// `graph` is that of the pattern's triangle. The cost model finds the supernodes, unless they
  /// are given.
  Analysis(const Pattern& pattern, Triangle triangle, const Graph& graph, ChosenOrdering ordering,
           const Granularity& granularity = {}, int threads = 1,
           const Supernodes* supernodes = nullptr);

  const Layout& layout(int lanes, int threads = 1) const;
  const ColumnBlocks& column_blocks(int lanes) const;
  /// The height of each column in the tree.
  std::span<const Index> levels() const;
  /// The numbering of the caller's vectors, and that of vectors in the order of P.
  Numbering by_unknowns() const { return {solve_maps.unknowns, solve_maps.place_of_unknown}; }
  Numbering by_columns() const;
  /// The plan for pivoting that has the same fill: see symbolic/pivoting/fronts.hpp.
  std::shared_ptr<const Analysis> in_fronts(int threads = 1) const;

  Pattern pattern;
  Triangle triangle;
  Mirrors mirrors;  // empty unless both triangles are read

  Granularity granularity;
  Ordering ordering;
  double fresh_flops;  // as in ChosenOrdering
  /// What a private plan for pivoting may cost depends on this.
  std::int64_t expected_factorizations = AnalysisOptions().expected_factorizations;
  Index last_unknowns = 0;  // the caller has fixed the order of so many, at the end
  EliminationTree tree;

  Structure structure;
  FactorProgram factor_program;
  SolveMaps solve_maps;
  SolveProgram solve_program;

 private:
  int workers(int threads) const;

  mutable Lists<Entry> entries_;  // until the first layout has taken them
  mutable std::mutex mutex_;
  mutable std::array<std::unique_ptr<const Layout>, kMostLanes + 1> layouts_;
  mutable std::array<std::unique_ptr<const ColumnBlocks>, kMostLanes + 1> column_blocks_;
  mutable Array<Index> levels_, place_of_column_;
  mutable std::shared_ptr<const Analysis> in_fronts_;
};

}  // namespace symplan::symbolic
