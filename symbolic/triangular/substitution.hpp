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

inline constexpr int kTallestBlock = 4;
inline constexpr int kQuad = 4;

/// A kind below this is a single row with that many needs, which has a kernel of its own.
inline constexpr Index kLongRow = 13;
/// The other kinds have listed lengths.
constexpr Index block_kind(Index height) { return kLongRow - 1 + height; }
constexpr Index height_of(Index kind) { return kind < kLongRow ? 1 : kind + 1 - kLongRow; }

/// Calls work<value>(), for a value from Least to Most that is known only at run time.
template <Index Least, Index Most, class Work>
[[gnu::always_inline]] inline void with_constant(Index value, const Work& work) {
  if constexpr (Least < Most) {
    if (value != Least) return with_constant<Least + 1, Most>(value, work);
  }
  work.template operator()<Least>();
}

/// Blocks of one kind.
struct RowBatch {
  Index kind, blocks;
};

/// Listed lengths are padded to a multiple of this.
constexpr int length_unit(int height) { return height == 1 ? kQuad : 2; }

/// Where the rows of a tall block, its lanes, have their entries.
struct BlockShape {
  /// Whether a lane needs an earlier one.
  bool has_inner(Index lane, Index earlier) const { return (bits & bit(lane, earlier)) != 0; }
  void set_inner(Index lane, Index earlier, bool has) { bits |= has ? bit(lane, earlier) : 0; }
  /// If a lane is not scattered, its other entries fill the block's last columns.
  bool is_scattered(Index lane) const { return has_inner(lane, lane); }
  void scatter(Index lane) { set_inner(lane, lane, true); }

  static constexpr Index bit(Index lane, Index other) {
    return 1 << (lane * kTallestBlock + other);
  }

  Index bits = 0;
};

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
  RawArray<Index> unknowns;  // the first of each block
  /// Two for a long row: its quads, and its other needs. Two for a tall block: the bits of its
  /// shape, and its needs.
  RawArray<Index> lengths;
  /// From a block's first unknown to each that it needs, plus `bias`, which makes them all
  /// positive. Only one of the two arrays is used: the narrow one, if the band allows.
  RawArray<std::uint16_t> narrow_distances;
  RawArray<std::uint32_t> wide_distances;
  Index bias = 0;
  /// By place of the triangle, how many of its block's columns come after an entry. It is written
  /// only for scattered rows, of which a long row with quads is one.
  RawArray<Index> slots;
  Offset cells = 0;
  Index tall_blocks = 0;

  std::span<const RowBatch> batches_of(Index task) const {
    return slice(batches, Range{cursors[task].batch, cursors[task + 1].batch});
  }

  /// Whether it is small enough to stay in cache from one solve to the next.
  bool is_cached() const { return cells < 1 << 20 && wide_distances.empty(); }
};

inline constexpr double kSubstitutionTaskCycles = 30e3;

Substitution plan_substitution(const LowerTriangle& triangle,
                               double task_cycles = kSubstitutionTaskCycles);

}  // namespace symplan::symbolic
