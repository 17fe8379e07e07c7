// The unknowns that a sparse right-hand side makes nonzero.
#pragma once

#include <span>

#include "symbolic/triangular/triangle.hpp"

namespace symplan::symbolic {

/// Keeps its scratch between searches of one graph, so that each costs only what it reaches.
class ReachFinder {
 public:
  /// The vertices that paths from `seeds` reach, ascending. Valid until the next call.
  std::span<const Index> find(const Dependents& dependents, std::span<const Index> seeds);

  /// After a search: for each vertex reached, its place among them.
  std::span<const Index> places();

 private:
  void sort_and_unmark(std::span<Index> found);

  Array<std::uint64_t> marks_;  // all clear between searches
  RawArray<Index> stack_, found_;
  Index count_ = 0;
};

}  // namespace symplan::symbolic
