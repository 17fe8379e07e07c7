// Minimum degree, with exact degrees, for graphs in which a set of vertices is one machine word.
#pragma once

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

inline bool is_tiny(const Graph& graph) { return graph.size() <= 64; }

/// As min_degree_ordering(), whose lists and rounds would cost more than the elimination here.
EliminationTree tiny_min_degree(const Graph& graph, std::span<const Index> weights,
                                std::span<const Index> stages);

}  // namespace symplan::symbolic
