// The best of two orderings, part by part.
#pragma once

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

/// Vertices that make up a subtree leave the same fill behind in whatever order they go. So the
/// subtrees that two trees have in common cut both into parts that can be exchanged. The result
/// takes each part from the tree in which it is cheaper. All three are in postorder.
EliminationTree crossover(const Graph& graph, const EliminationTree& first,
                          const EliminationTree& second);

}  // namespace symplan::symbolic
