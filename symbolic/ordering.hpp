// Orderings that reduce fill. Vertex result[k] is eliminated k-th.
#pragma once

#include <vector>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// Approximate minimum degree, with dense rows last.
std::vector<Index> amd_ordering(const Graph& graph);

/// Nested dissection by METIS. Attempt 0 has its default settings; later ones vary them.
std::vector<Index> metis_ordering(const Graph& graph, int attempt = 0);

}  // namespace symplan::symbolic
