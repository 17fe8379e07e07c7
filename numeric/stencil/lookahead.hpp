// Asks memory for boxes of points, a few cache lines at a time, so that waiting overlaps with work.
#pragma once

#include "numeric/stencil/tile_kernels.hpp"

namespace symplan::numeric {

template <class T>
class Lookahead {
 public:
  using Index = symbolic::Index;
  using Offset = symbolic::Offset;

  /// Adds the part of a box that lies in some slabs.
  template <class Value>
  void add(const Field<Value>& field, const symbolic::Box& box, symbolic::Range slabs) {
    const auto& [xs, ys, zs] = box;
    slabs = common(slabs, zs);
    if (slabs.empty()) return;
    blocks_[count_++] = {field.at(xs.begin, ys.begin, slabs.begin),
                         field.y_stride,
                         field.z_stride,
                         xs.size(),
                         ys.size(),
                         slabs.size()};
    points_ += (xs.size() + kPerCacheLine) * ys.size() * slabs.size();
  }

  /// So many calls of fetch_some() are to fetch all that was added.
  void spread_over(Index calls) { share_ = symbolic::divide_up(points_, calls); }

  [[gnu::always_inline]] void fetch_some() {
    for (Index left = share_; left > 0 && block_ < count_;) {
      const Block& block = blocks_[block_];
      const T* const line = block.corner + y_ * block.y_stride + z_ * block.z_stride;
      for (; left > 0 && x_ < block.nx; x_ += kPerCacheLine, left -= kPerCacheLine)
        fetch(line + x_);
      if (x_ < block.nx) return;
      fetch(line + block.nx - 1);
      x_ = 0;
      if (++y_ < block.ny) continue;
      y_ = 0;
      if (++z_ < block.nz) continue;
      z_ = 0;
      ++block_;
    }
  }

 private:
  static constexpr Index kPerCacheLine = 64 / sizeof(T);
  // u, the source, and a halo on each side.
  static constexpr int kMostBlocks = 2 + 6;

  struct Block {
    const T* corner;
    Offset y_stride, z_stride;
    Index nx, ny, nz;
  };

  // Unless it is inlined first, g++ takes this function for one without effect, and drops the
  // calls.
  [[gnu::always_inline]] static void fetch(const T* point) {
    __builtin_prefetch(point, /*write=*/0, /*locality=*/2);
  }

  Block blocks_[kMostBlocks];
  Index count_ = 0, points_ = 0, share_ = 0;
  // What to fetch next.
  Index block_ = 0, x_ = 0, y_ = 0, z_ = 0;
};

}  // namespace symplan::numeric
