// A triangle's rows, stored in the order in which they are solved.
//
// A block of height h with c columns has c distances and then these cells: c columns of h values,
// and for each row the entries to its left within the block and its reciprocal diagonal. A single
// row is a block of height 1. A long one begins with its quads: runs of four neighbouring unknowns,
// which share one distance. Nothing here depends on the scalar type or the vector width.
#pragma once

#include "symbolic/schedule.hpp"
#include "symbolic/triangular/triangle.hpp"

namespace symplan::symbolic {

/// Single rows with up to this many needs have kernels of their own.
inline constexpr int kLongestUnrolledRow = 12;

/// Independent blocks of one kind.
struct RowBatch {
  /// A kind up to kLongestUnrolledRow is a single row with that many needs. Kind
  /// kLongestUnrolledRow + h is a block of height h, whose length is listed.
  Index kind;
  Index blocks;
};

inline constexpr int kQuad = 4;

/// The source of a cell that holds zero.
inline constexpr Index kPadding = -2;

/// Listed lengths are padded to a multiple of this.
constexpr int length_unit(int height) { return height == 1 ? kQuad : 2; }

struct Substitution {
  /// Where a task's share of each array begins.
  struct Cursor {
    Index batch = 0, block = 0, length = 0;
    Offset distance = 0, cell = 0;
  };

  StepOrder order;
  Schedule schedule;
  Array<Cursor> cursors;  // one for each task, and one for the end
  Array<RowBatch> batches;
  Array<Index> unknowns;  // the first of each block
  Array<Index> lengths;   // a long row has two: its quads, and its other needs
  /// From a block's first unknown to each that it needs, plus `bias`, which makes them all
  /// positive. Only one of the two arrays is used: the narrow one, if the band allows.
  Array<std::uint16_t> narrow_distances;
  Array<std::uint32_t> wide_distances;
  Index bias = 0;
  Array<Index> sources;  // of each cell
  Index tall_blocks = 0;

  /// Whether it is small enough to stay in cache from one solve to the next.
  bool is_cached() const { return sources.size() < 1 << 20 && wide_distances.empty(); }
};

inline constexpr double kSubstitutionTaskCycles = 30e3;

Substitution plan_substitution(const LowerTriangle& triangle,
                               double task_cycles = kSubstitutionTaskCycles);

}  // namespace symplan::symbolic
