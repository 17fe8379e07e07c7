// The quickest ordering, which finds its own elimination tree on the way.
#pragma once

#include <span>

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

/// Vertex v stands for weights[v] unknowns. A count is that of a vertex's first column.
/// Every vertex of one stage comes before any of the next. With no stages there is just one.
EliminationTree min_degree_ordering(const Graph& graph, std::span<const Index> weights,
                                    std::span<const Index> stages);

}  // namespace symplan::symbolic
