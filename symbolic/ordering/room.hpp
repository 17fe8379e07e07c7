// Whether a factor can fit the memory. The answers only ever lead to a refusal, never to another
// plan.
#pragma once

#include "symbolic/elimination_tree.hpp"

namespace symplan::symbolic {

/// Throws, with the figures, long before an ordering of such a graph would end. It lets pass what
/// it cannot judge quickly.
void require_room_for_factor(const Graph& graph, int threads);

/// Whether a search that has found this with the quick methods may still find one that fits.
bool may_come_to_fit(const EliminationTree& tree);

}  // namespace symplan::symbolic
