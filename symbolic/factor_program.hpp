// The tasks of a factorization.
#pragma once

#include "symbolic/schedule.hpp"
#include "symbolic/structure.hpp"

namespace symplan::symbolic {

struct FactorStep {
  enum class Kind : std::uint8_t {
    join,         // only gathers edges
    cluster,      // all of a cluster that is not tiled
    subtract,     // takes the products of `strips` from a tile of L
    eliminate,    // finishes a tile of L
    update_tile,  // computes a tile of the update matrix
  };

  Kind kind = Kind::join;
  bool assembles = false;  // the first step on a tile of L
  Index cluster = 0;
  Index first_column = 0;  // the step cannot affect any pivot before this one
  Index row_block = 0, column_block = 0;
  Range strips = {};

  bool finds_pivots() const {
    return kind == Kind::cluster || (kind == Kind::eliminate && row_block == column_block);
  }
};

/// The cells of an update matrix: a lower triangle of square blocks, `lanes` wide, between two
/// margins that a vector load may stray into.
constexpr Offset update_cells(Index rows, int lanes) {
  return triangle_size(divide_up(rows, lanes)) * lanes * lanes + 2 * lanes;
}

struct FactorProgram : Program<FactorStep> {
  /// Where each cluster keeps the update matrices that it hands up, with room for any layout.
  Array<Offset> pool_places;
  Offset pool_cells = 0;
};

FactorProgram build_factor_program(const Structure& structure, const Granularity& granularity);

}  // namespace symplan::symbolic
