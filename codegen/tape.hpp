// Code for the short columns, in two forms: loops over tables, and straight-line code. Each
// function adds its routines, and returns the statements that call them.
#pragma once

#include "codegen/factor_layout.hpp"
#include "codegen/pivots.hpp"

namespace symplan::codegen {

/// The slots of one of the caller's values, with row >= column; kNone if it is not read.
struct Place {
  Index row = kNone, column = kNone;
};

/// These load the values, factor the tape, and subtract its products from the tiles.
std::string add_tabled_factor(Source& source, const FactorLayout& layout,
                              const std::vector<Place>& places, const Pivots& pivots);
std::string add_unrolled_factor(Source& source, const FactorLayout& layout,
                                const std::vector<Place>& places, const Pivots& pivots);

/// `forward` goes from b to the tiles' right-hand side, and `backward` from their solution to x.
struct TapeSolve {
  std::string forward, backward;
};

/// Shares the tables of batches with add_tabled_factor(), which must have been called.
TapeSolve add_tabled_solve(Source& source, const FactorLayout& layout);
TapeSolve add_unrolled_solve(Source& source, const FactorLayout& layout);

}  // namespace symplan::codegen
