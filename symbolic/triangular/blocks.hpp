// Supernodes of a triangle's rows.
#pragma once

#include "symbolic/row_schedule.hpp"

namespace symplan::symbolic {

inline constexpr int kTallestBlock = 4;

/// Cuts the rows into blocks of neighbours that need about the same columns. One index then serves
/// a whole column of a block, and one vector holds it. A row that is like no other is a block too.
struct RowBlocks {
  Array<RowBlock> blocks;
  /// The needs of blocks whose rows differ. The others point into the triangle.
  Array<Index> unions;
};

RowBlocks find_row_blocks(const SortedRows& lower);

}  // namespace symplan::symbolic
