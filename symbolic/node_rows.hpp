// The pattern of L, by supernodes.
#pragma once

#include "symbolic/supernodes.hpp"

namespace symplan::symbolic {

/// The rows below each node's pivots, ascending.
Lists<Index> rows_of(const Supernodes& supernodes, const Graph& graph, const EliminationTree& tree);

}  // namespace symplan::symbolic
