// Finds the blocks of a matrix from its graph.
#pragma once

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

/// Twins are neighbours that have the same other neighbours. Gives each vertex its first twin,
/// which may be itself.
Array<Index> first_twins(const Graph& graph);

/// Judges by a sample of a graph that is not empty.
bool seems_to_have_twins(const Graph& graph);

}  // namespace symplan::symbolic
