// The exact pattern of the factor that generated code computes.
#pragma once

#include "codegen/source.hpp"
#include "symbolic/analysis.hpp"

namespace symplan::codegen {

/// The rows, and the columns, of a dense tile.
inline constexpr int kSide = 4;

/// The plan's factor, with its supernodes' columns in an order that suits tiles.
struct FactorPattern {
  explicit FactorPattern(const symbolic::Analysis& analysis);

  symbolic::EliminationTree tree;
  Lists<Index> rows;  // below each diagonal
};

}  // namespace symplan::codegen
