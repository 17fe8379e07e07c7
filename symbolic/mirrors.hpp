// Which stored values must agree for a matrix to be symmetric.
#pragma once

#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Entries are named by their place in the caller's value array.
struct Mirrors {
  struct Pair {
    Index lower, upper;
  };

  /// The usual case: (i, j) and (j, i) are each stored once.
  Array<Pair> pairs;
  /// The rest, with repeats or an absent mirror: list g of each must have the same sum.
  Lists<Index> lower_terms, upper_terms;
  /// The terms of each a_jj, which sets the scale of a difference.
  Lists<Index> diagonal_terms;
};

Mirrors mirrors_of(const Pattern& pattern);

}  // namespace symplan::symbolic
