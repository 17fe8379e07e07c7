// Patterns for the orderings' tests, and the check of what an ordering says of itself.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include <symplan/symplan.hpp>

#include "symbolic/elimination_tree.hpp"
#include "symbolic/forest.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/grids.hpp"

namespace symplan::testing {

inline constexpr std::array kOwnOrderings{Ordering::min_degree, Ordering::min_fill,
                                          Ordering::dissection, Ordering::automatic};

inline Entries entries_of(const Pattern& pattern) {
  Entries entries;
  pattern.for_each_entry([&](int row, int column, int) { entries.push_back({row, column, 1}); });
  return entries;
}

/// The lower triangle of the symmetric pattern with these entries on either side.
inline Pattern lower_pattern(int size, Entries entries) {
  for (Entry& entry : entries)
    if (entry.row < entry.column) std::swap(entry.row, entry.column);
  return compress(size, entries).pattern();
}

/// Each vertex becomes a full block of up to `widest` unknowns, which may then be scattered.
inline Pattern with_blocks(const Pattern& pattern, int widest, bool scattered,
                           std::mt19937& random) {
  std::vector<int> firsts{0};
  for (int vertex = 0; vertex < pattern.rows(); ++vertex)
    firsts.push_back(firsts.back() + random_int(random, 1, widest));
  std::vector<int> names(firsts.back());
  std::iota(names.begin(), names.end(), 0);
  if (scattered) names = random_permutation(firsts.back(), random);
  Entries entries;
  pattern.for_each_entry([&](int row, int column, int) {
    for (int i = firsts[row]; i < firsts[row + 1]; ++i)
      for (int j = firsts[column]; j < std::min(i + 1, firsts[column + 1]); ++j)
        entries.push_back({names[i], names[j], 1});
  });
  return lower_pattern(firsts.back(), entries);
}

/// The orderings find the tree and the counts by shortcuts. Those must agree with the long way.
inline void check_exact(const CholeskyPlan& plan) {
  const auto order = plan.permutation();
  std::vector<int> sorted(order.begin(), order.end());
  std::ranges::sort(sorted);
  REQUIRE(std::ranges::equal(sorted, symbolic::identity_permutation(plan.pattern().rows())));
  const symbolic::EliminationTree tree = symbolic::eliminate(
      symbolic::graph_of(plan.pattern(), Triangle::lower), {order.begin(), order.end()});
  REQUIRE(std::ranges::equal(plan.parents(), tree.parents));
  REQUIRE(std::ranges::equal(plan.column_counts(), tree.counts));
}

inline AnalysisOptions once(Ordering ordering) { return {Triangle::lower, ordering, 1}; }

}  // namespace symplan::testing
