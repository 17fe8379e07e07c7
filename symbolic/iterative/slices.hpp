// The layout of a matrix for products: slices of rows that advance together, one in each lane.
#pragma once

#include <array>

#include "symbolic/sorted_rows.hpp"

namespace symplan::symbolic {

/// The rows of one task. It is fixed, so that partial sums do not depend on the threads.
inline constexpr Index kChunkRows = 4096;
inline constexpr Index kSliceRows = 8;

/// Consecutive rows with their entries on common diagonals, as in a stencil. A step takes one
/// diagonal, and so needs one index and one vector load of x.
struct BandSlice {
  Index first_row, steps;
};

inline constexpr Index kBlockRows = 4;
/// A block's steps are padded to a multiple of this.
inline constexpr Index kBlockSteps = 4;

/// Consecutive rows with the same columns, as for the unknowns of one node of a mesh. A step takes
/// one column, and so needs one index and one entry of x.
struct BlockSlice {
  Index first_row, row_count, steps;
};

/// Any rows of about equal length. A step takes one entry, and one index, from each.
struct MixedSlice {
  std::array<Index, kSliceRows> rows;
  Index row_count, steps;
};

/// A chunk's values and indices are those of its band slices, its blocks, and its mixed slices.
struct Slices {
  struct Start {
    Offset value, index;
  };

  Array<Start> starts;       // of each chunk
  Lists<BandSlice> bands;    // by chunk
  Lists<BlockSlice> blocks;  // by chunk
  Lists<MixedSlice> mixed;   // by chunk
  RawArray<Index> indices;
  RawArray<Index> sources;  // for each step, a block's rows or else kSliceRows; kNone for padding
};

Slices slices_of(const SortedRows& rows);

}  // namespace symplan::symbolic
