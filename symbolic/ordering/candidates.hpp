// symplan's own orderings of one graph.
#pragma once

#include "symbolic/ordering/dissection.hpp"
#include "symbolic/ordering/greedy.hpp"
#include "symbolic/ordering/shrunk_graph.hpp"

namespace symplan::symbolic {

/// How a greedy ordering completes a dissection: see Dissection::stages().
struct Completion {
  int joined_lowest, joined_highest;
  Greed greed;
};

/// Each result is an elimination of the whole graph, in postorder.
class Candidates {
 public:
  Candidates(const Graph& graph, const AnalysisOptions& options);

  /// What the methods work on.
  const Graph& graph() const { return shrunk_.neighbours(); }

  EliminationTree min_degree() const;
  EliminationTree min_fill(Greed greed) const;
  EliminationTree quick_dissection() const;

  Dissection dissect(const DissectionEffort& effort) const;
  EliminationTree completed(const Dissection& dissection, Completion how) const;

 private:
  enum Lateness : Index { kEarly, kDenseRow, kLastUnknown };

  bool is_late(Index vertex) const { return !lateness_.empty() && lateness_[vertex] != kEarly; }
  Array<Index> stages_of(const Dissection& dissection, int joined_lowest, int joined_highest) const;

  ShrunkGraph shrunk_;
  /// Each vertex's Lateness, which serves as its stage. Empty if all are early.
  Array<Index> lateness_;
  int threads_;
};

}  // namespace symplan::symbolic
