// Code that moves the caller's values into the cells of `work`.
#pragma once

#include "codegen/source.hpp"

namespace symplan::codegen {

/// Adds demo_clear(cells, count).
void add_clearing(Source& source);

/// Adds demo_load(values, w), which sums values[p] into w[cells[p]], and its table demo_steps. The
/// cells must be clear. Those from `first_unused` on take the values that nothing reads.
void add_loading(Source& source, const std::vector<Offset>& cells, Offset first_unused);

}  // namespace symplan::codegen
