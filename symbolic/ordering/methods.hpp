// Orderings from other libraries. Vertex result[k] is eliminated k-th.
#pragma once

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// Approximate minimum degree, with dense rows last.
Array<Index> amd_ordering(const Graph& graph);

/// Nested dissection by METIS, with its default settings.
Array<Index> metis_ordering(const Graph& graph);

}  // namespace symplan::symbolic
