// Code for the fronts: a few routines on dense tiles, and the tables that drive them.
#pragma once

#include "codegen/factor_layout.hpp"
#include "codegen/pivots.hpp"

namespace symplan::codegen {

/// Calls visit(source, tile, half) for each pair of rows that is not zero in a tile below the
/// diagonal. Group `source` then updates those two columns, with its tiles from that one down.
template <class Visit>
void for_each_update(const FactorLayout& layout, Visit visit) {
  for (Index source = 0; source < layout.groups(); ++source)
    for (Offset tile = layout.tiles.starts[source] + 1; tile < layout.tiles.starts[source + 1];
         ++tile)
      for (int half = 0; half < 2; ++half)
        if ((layout.tile_rows[tile] >> 2 * half & 3) != 0) visit(source, tile, half);
}

/// Adds demo_factor_tiles(w) and demo_solve_tiles(w).
void add_tile_routines(Source& source, const FactorLayout& layout, const Pivots& pivots);

}  // namespace symplan::codegen
