// Orderings for incomplete factors. They change the levels and the locality, but never the fill.
#pragma once

#include <symplan/preconditioners.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// The unknowns in their new order; empty for SweepOrdering::none.
Array<Index> sweep_order(const Pattern& pattern, Triangle triangle, SweepOrdering ordering);

}  // namespace symplan::symbolic
