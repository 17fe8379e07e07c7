// What is left to order once blocks are merged, and leaves and chains are eliminated.
#pragma once

#include <optional>

#include "symbolic/ordering/peeling.hpp"

namespace symplan::symbolic {

class ShrunkGraph {
 public:
  /// Refers to `graph`. Of the options, it reads `block_sizes` and `last`.
  ShrunkGraph(const Graph& graph, const AnalysisOptions& options);

  const Graph& neighbours() const;
  const Array<Index>& weights() const { return peeling_ ? peeling_->core.weights : weights_; }
  /// 1 for the vertices that hold the last unknowns, and else 0. Empty if there are none.
  const Array<Index>& is_last() const { return is_last_; }

  /// From an elimination of this graph to one of the whole, in postorder.
  EliminationTree expanded(const EliminationTree& tree) const;

 private:
  void merge_twins();
  void merge_blocks(std::span<const Index> sizes);
  void group(std::span<const Index> firsts);
  EliminationTree with_members(const EliminationTree& of_groups) const;

  const Graph& whole_;
  std::optional<Graph> merged_;
  Lists<Index> members_;       // of the merged vertices
  Array<Index> group_of_;      // the inverse of that
  bool are_all_twins_ = true;  // as stated blocks need not be
  Array<Index> weights_;
  Array<Index> is_last_;
  std::optional<Peeling> peeling_;
};

}  // namespace symplan::symbolic
