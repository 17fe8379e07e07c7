// The old numbers of the blocks that a change has touched, so that a failure can be undone exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "numeric/buffer.hpp"
#include "symbolic/column_blocks.hpp"

namespace symplan::numeric {

template <class T>
class Journal {
 public:
  /// Has room for the whole factor, but uses only the start of it for a short path.
  Journal(const symbolic::ColumnBlocks& blocks, const symbolic::Layout& layout)
      : blocks_(blocks),
        lanes_(layout.lanes),
        saved_in_(blocks.all().size()),
        touched_(blocks.all().size()),
        numbers_(layout.cells + blocks.all().size() * kLine, Contents::any) {}

  std::span<const symbolic::Index> touched() const { return {touched_.data(), count_}; }

  /// Saves a block's pivots, and returns where its entries of L must be saved. Returns null if
  /// the block has been saved before.
  T* enter(symbolic::Index index, const T* cells) {
    if (std::exchange(saved_in_.data()[index], change_) == change_) return nullptr;
    const symbolic::ColumnBlock& block = blocks_[index];
    touched_[count_++] = index;
    T* const entries = next_record(block, used_);
    T* const pivots = entries + blocks_.cell_count(block);
    if (block.on_tape)
      *pivots = cells[block.reciprocals];
    else
      std::copy_n(cells + block.reciprocals, block.columns.size(), pivots);
    return entries;
  }

  void undo(T* cells) const {
    symbolic::Offset used = 0;
    for (const symbolic::Index index : touched()) {
      const symbolic::ColumnBlock& block = blocks_[index];
      const T* const saved = next_record(block, used);
      restore_entries(block, saved, cells + block.cells);
      std::copy_n(saved + blocks_.cell_count(block), block.columns.size(),
                  cells + block.reciprocals);
    }
  }

  void clear() {
    ++change_;
    count_ = 0;
    used_ = 0;
  }

 private:
  static constexpr int kLine = symbolic::kCacheLine / sizeof(T);

  // A front's record begins a cache line, since it is written in whole vectors.
  T* next_record(const symbolic::ColumnBlock& block, symbolic::Offset& used) const {
    const symbolic::Offset start = block.on_tape ? used : symbolic::round_up(used, kLine);
    used = start + blocks_.cell_count(block) + block.columns.size();
    return numbers_.data() + start;
  }

  // The cells right of a sliver's diagonal are neither changed nor saved.
  void restore_entries(const symbolic::ColumnBlock& block, const T* saved, T* entries) const {
    const symbolic::Offset count = blocks_.cell_count(block);
    const symbolic::Offset sliver = block.on_tape ? count : block.columns.size() * lanes_;
    const symbolic::Offset square = block.on_tape ? count : lanes_ * lanes_;
    for (symbolic::Offset at = 0, used = square; at < count; at += sliver, used += square)
      std::copy_n(saved + at, std::min(used, sliver), entries + at);
  }

  const symbolic::ColumnBlocks& blocks_;
  symbolic::Offset lanes_;
  std::uint64_t change_ = 1;
  Buffer<std::uint64_t> saved_in_;  // by block, the last change that saved it
  symbolic::Array<symbolic::Index> touched_;
  std::size_t count_ = 0;
  Buffer<T> numbers_;
  symbolic::Offset used_ = 0;
};

}  // namespace symplan::numeric
