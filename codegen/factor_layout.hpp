// Where generated code keeps a factor, which is unit L and 1 / D.
//
// Unknowns have slots, in the order of their elimination. The plan's tape comes first, as sparse
// columns. Its fronts follow in groups of four slots, and there L is stored as dense 4 x 4
// tiles. All tiles lie on one grid, so a product of two lands on a third without any scatter.
#pragma once

#include "codegen/batches.hpp"
#include "codegen/factor_pattern.hpp"

namespace symplan::codegen {

inline constexpr int kTileCells = kSide * kSide;

/// Neighbouring groups whose last `height` tiles have the same rows, as those of a supernode do.
/// Together they update the group that has the top rows of those.
struct TileUpdate {
  Index first, last, height;
};

/// The most groups in one update. Their scaled top tiles stay in the level 1 cache.
inline constexpr int kWidestUpdate = 16;

struct FactorLayout {
  FactorLayout(const FactorPattern& pattern, int longest_tape_column);

  Array<Index> unknowns;  // of each slot; kNone for padding
  Array<Index> slot_of;   // each unknown

  Lists<Index> tape;       // the slots below each diagonal, ascending
  Batches<Index> batches;  // of the tape; a shape is a length

  Index first_grouped = 0;
  Lists<Index> tiles;         // the groups that each group has rows in, from itself down
  Lists<TileUpdate> updates;  // of each group

  Index slots() const { return count_of(unknowns); }
  Index groups() const { return tiles.size(); }
  Offset tile_count() const { return std::ssize(tiles.items); }

  /// The parts of `work`. It begins with a cell for each slot: a_jj when factoring, and x_j when
  /// solving.
  Offset pivots() const { return slots(); }
  Offset first_tile() const { return pivots() + slots(); }
  /// After the tiles comes one for products that have no other.
  Offset scaled() const {
    return first_tile() + kTileCells * (tile_count() + (groups() > 0 ? 1 : 0));
  }
  Offset first_tape_cell() const {
    return scaled() + kTileCells * std::min(groups(), kWidestUpdate);
  }
  Offset latest_tiles() const { return first_tape_cell() + std::ssize(tape.items); }
  /// Takes the values that are not read, and then counts the pivots that are replaced.
  Offset spare() const { return latest_tiles() + groups(); }

  /// The number of the tile where two groups meet, or tile_count() if there is none.
  Offset tile(Index rows, Index columns) const;
  /// The cell of an entry of L, or of a pivot, given by its slots.
  Offset cell(Index row, Index column) const;

 private:
  void assign_slots(const symbolic::EliminationTree& tree, int longest_tape_column);
  void find_tiles(const Lists<Index>& rows_by_slot);
  void find_updates();
};

}  // namespace symplan::codegen
