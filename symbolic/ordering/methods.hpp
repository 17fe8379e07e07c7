// Orderings from other libraries. Vertex result[k] is eliminated k-th.
#pragma once

#include <vector>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// Approximate minimum degree, with dense rows last.
std::vector<Index> amd_ordering(const Graph& graph);

/// Nested dissection by METIS, with its default settings.
std::vector<Index> metis_ordering(const Graph& graph);

}  // namespace symplan::symbolic
