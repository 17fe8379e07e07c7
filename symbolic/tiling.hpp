// How a large front is cut into tiles.
#pragma once

#include <algorithm>

#include "symbolic/cost_model.hpp"

namespace symplan::symbolic {

/// Cuts a front's pivots, and then its other rows, into blocks of about equal size. Tile (I, J),
/// I >= J, is where row block I meets column block J. A block of pivot columns is a strip.
class Tiling {
 public:
  Tiling() = default;
  Tiling(Index pivots, Index rows, int tile)
      : pivots_(pivots),
        rows_(rows),
        strip_width_(block_size(pivots, tile_for(pivots + rows, tile))),
        block_height_(block_size(rows, tile_for(pivots + rows, tile))),
        strips_(divide_up(pivots, strip_width_)),
        blocks_(strips_ + divide_up(rows, block_height_)) {}

  static bool is_needed(Index pivots, Index rows, int tile) {
    return pivots > tile || pivots + rows > 2 * tile;
  }

  Index strips() const { return strips_; }
  Index blocks() const { return blocks_; }

  Index tiles() const { return static_cast<Index>(triangle_size(blocks_)); }
  /// Tiles are numbered column by column.
  Index tile(Index row_block, Index column_block) const {
    return tiles() - static_cast<Index>(triangle_size(blocks_ - column_block)) + row_block -
           column_block;
  }

  Index size(Index block) const {
    return block < strips_ ? std::min(strip_width_, pivots_ - block * strip_width_)
                           : std::min(block_height_, rows_ - (block - strips_) * block_height_);
  }

  /// Where a block begins, with the pivots padded to a multiple of `lanes`.
  Index first_row(Index block, int lanes) const {
    return block < strips_ ? block * strip_width_
                           : round_up(pivots_, lanes) + (block - strips_) * block_height_;
  }

  Index block_of(Index row, int lanes) const {
    const Index below = row - round_up(pivots_, lanes);
    return below < 0 ? row / strip_width_ : strips_ + below / block_height_;
  }

  /// The slivers, each `lanes` rows tall, that hold a block.
  Range slivers(Index block, int lanes) const {
    const Index first = first_row(block, lanes) / lanes;
    return {first, first + divide_up(size(block), lanes)};
  }

 private:
  // A front of few tiles would leave threads idle.
  static int tile_for(Index height, int largest) {
    return height > 4 * largest ? largest : std::max(kTileUnit, largest - kTileUnit);
  }

  static Index block_size(Index count, int tile) {
    return count == 0 ? tile : round_up(divide_up(count, divide_up(count, tile)), kTileUnit);
  }

  Index pivots_ = 0, rows_ = 0;
  Index strip_width_ = 1, block_height_ = 1;
  Index strips_ = 0, blocks_ = 0;
};

/// Cuts [0, count) into batches that halve towards the end. A sum over them can start long before
/// its last terms exist, and has little left to do once they do.
template <class Visit>
void for_each_batch(Index count, Visit visit) {
  for (Index begin = 0; begin < count;) {
    const Index end = count - (count - begin) / 2;
    visit(Range{begin, end});
    begin = end;
  }
}

}  // namespace symplan::symbolic
