// The stages of build_layout() that follow the cutting of segments.
#pragma once

#include "symbolic/layout.hpp"

namespace symplan::symbolic {

/// Routes the entries of A and the products of the tape to their cells, and places the segments.
void plan_fills(const Lists<Entry>& entries, const Structure& structure, Layout& layout);

/// Orders the fronts, places their update matrices, and routes each to its parent. The segments
/// may have no places yet, so it returns the one from whose start each DeferredUpdate counts.
Array<Index> plan_fronts(const Structure& structure, const FactorProgram& program, Layout& layout);

}  // namespace symplan::symbolic
