// Supernodes of a triangle's rows.
#pragma once

#include <vector>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

inline constexpr int kTallestBlock = 4;

/// Cuts the rows into blocks of neighbours that need about the same columns. One index then serves
/// a whole column of a block, and one vector holds it. A row that is like no other is a block too.
struct RowBlocks {
  Array<Index> firsts;   // each block's first row, and then the number of rows
  Lists<Index> columns;  // those left of each block, ascending

  Range rows(Index block) const { return {firsts[block], firsts[block + 1]}; }
};

RowBlocks find_row_blocks(const Lists<Index>& needs);

}  // namespace symplan::symbolic
