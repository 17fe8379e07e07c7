// Orders a graph that differs from an earlier one in a few places.
#pragma once

#include <optional>

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

/// Keeps every subtree of the earlier tree that holds none of the changed_unknowns(), and orders
/// the rest again. Gives nothing if the rest is most of the graph. The result is in postorder. Of
/// the options, it reads `expected_factorizations` and `last`.
std::optional<EliminationTree> mended(const Graph& graph, const EliminationTree& earlier,
                                      Array<char> is_changed, const AnalysisOptions& options);

}  // namespace symplan::symbolic
