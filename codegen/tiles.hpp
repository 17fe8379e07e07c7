// Code for the fronts: a few routines on dense tiles, and the tables that drive them.
#pragma once

#include "codegen/factor_layout.hpp"
#include "codegen/pivots.hpp"

namespace symplan::codegen {

/// Adds demo_factor_tiles(w) and demo_solve_tiles(w). The tile that each product lands on is listed
/// if that takes at most `longest_list` items, and is otherwise looked up as the code runs.
void add_tile_routines(Source& source, const FactorLayout& layout, const Pivots& pivots,
                       Offset longest_list);

}  // namespace symplan::codegen
