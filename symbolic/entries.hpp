// The lower triangle of P A P^T, as the places of its entries in the caller's values.
#pragma once

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

struct Entry {
  Index row, source;
};

/// List j is column j.
Lists<Entry> entries_by_column(const Pattern& pattern, Triangle triangle,
                               std::span<const Index> permutation);

}  // namespace symplan::symbolic
