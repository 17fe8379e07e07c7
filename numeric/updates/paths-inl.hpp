// Carries vectors up the tree of a sparse factor.
#if defined(SYMPLAN_PATHS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_PATHS_INL
#undef SYMPLAN_PATHS_INL
#else
#define SYMPLAN_PATHS_INL
#endif

#include "numeric/updates/panel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

using symbolic::ColumnBlock;
using symbolic::kNone;

template <class T>
HWY_INLINE bool is_negligible(const ChangingFactor<T>& factor, T entry, T t) {
  return entry * entry < factor.negligible * std::abs(t);
}

// To drop one entry of w leaves out its products with the others. To drop all leaves out only
// squares, which are far under a rounding error much sooner.
template <class T>
HWY_INLINE bool has_faded(const ChangingFactor<T>& factor, const T* rows, Index count, T t) {
  constexpr T kAllowance = T{0x1p-16} / std::numeric_limits<T>::epsilon();
  T room = kAllowance * factor.negligible * std::abs(t);
  for (Index i = 0; i < count && room > 0; ++i) room -= rows[i] * rows[i];
  return room > 0;
}

// In a well-conditioned matrix a vector fades along a long path, wholly or but for a few late rows.
// Returns the block of its first row that is left, or kNone. Unless that block is the next, it also
// moves the vector there.
template <class T>
HWY_NOINLINE Index leap(const ChangingFactor<T>& factor, const ColumnBlock& block, const T* w, T t,
                        T* above) {
  const symbolic::ColumnBlocks& blocks = factor.blocks;
  const std::span<const Index> rows = blocks.rows_below(block);
  if (has_faded(factor, w, block.below.size(), t)) return kNone;
  std::size_t i = 0;
  while (i < rows.size() && is_negligible(factor, w[i], t)) ++i;
  if (i == rows.size()) return kNone;
  const Index landing = blocks.place_of(rows[i]).block;
  if (landing != block.next)
    for (; i < rows.size(); ++i) above[blocks.local_row(blocks[landing], rows[i])] = w[i];
  return landing;
}

// From the end of a node.
template <class T>
HWY_INLINE void hand_up(const ChangingFactor<T>& factor, Walker<T>& walker) {
  const symbolic::ColumnBlocks& blocks = factor.blocks;
  const ColumnBlock& block = blocks[walker.block];
  T* const w = std::exchange(walker.w, walker.spare);
  T* const above = std::exchange(walker.spare, w);
  const T* row = w + block.below.begin;
  const bool is_fading = !block.below.empty() && has_faded(factor, row, 1, walker.t);
  walker.block = HWY_UNLIKELY(is_fading) ? leap(factor, block, row, walker.t, above) : block.next;
  if (walker.block == block.next) {
#pragma GCC unroll 4
    for (const Index target : blocks.rows_in_parent(block)) above[target] = *row++;
  }
  for (Index i = 0, end = blocks.height(block); i < end; i += kLanes<T>) store(zeros<T>(), w + i);
}

// Stops at a front, or at a column that it would not change.
template <bool IsJournaled, class T>
HWY_NOINLINE void climb_tape(const ChangingFactor<T>& factor, Walker<T>& walker) {
  const symbolic::ColumnBlocks& blocks = factor.blocks;
  T* const cells = factor.cells;
  T *w = walker.w, *above = walker.spare;
  T t = walker.t;
  Index index = walker.block;
  for (; index != kNone && blocks[index].on_tape; index = blocks[index].next) {
    const ColumnBlock& block = blocks[index];
    if (HWY_UNLIKELY(has_faded(factor, w, 1, t)) &&
        (is_negligible(factor, *w, t) || has_faded(factor, w, block.below.end, t)))
      break;
    T* const column = cells + block.cells;
    const std::span<const Index> targets = blocks.rows_in_parent(block);
    T* const saved = IsJournaled ? factor.journal->enter(index, cells) : nullptr;
    const auto apply = [&](FastRotation<T> rotation, auto is_steep) SYMPLAN_LAMBDA {
      for (std::size_t i = 0; i < targets.size(); ++i) {
        if (saved != nullptr) saved[i] = column[i];
        T rest = std::exchange(w[1 + i], 0);
        rotation.template apply<is_steep>(column[i], rest);
        above[targets[i]] = rest;
      }
      if (HWY_UNLIKELY(factor.border != nullptr))
        rotation.template apply<is_steep>(factor.border[blocks.pivots(block)[0]], walker.border);
    };
    FastRotation<T>::make(std::exchange(*w, 0), cells[block.reciprocals], t, apply);
    std::swap(w, above);
  }
  walker.w = w;
  walker.spare = above;
  walker.t = t;
  walker.block = index;
}

// A path may enter a front at any of its columns.
template <class T>
HWY_INLINE void rotate_block(const ChangingFactor<T>& factor, Index index,
                             std::span<Carried<T>* const> vectors) {
  const ColumnBlock& block = factor.blocks[index];
  Index first = block.columns.end;
  for (const Carried<T>* vector : vectors)
    for (Index j = block.columns.begin; j < first; ++j)
      if (vector->w[j] != 0) first = j;
  if (first == block.columns.end) return;
  T* const backup = factor.journal ? factor.journal->enter(index, factor.cells) : nullptr;
  const Index* const names = factor.border ? factor.blocks.pivots(block).data() : nullptr;
  rotate_panel<T>({factor.cells + block.cells, factor.cells + block.reciprocals, block.columns,
                   factor.blocks.height(block), first, backup, factor.border, names},
                  vectors);
}

/// Paths that have met go on together, so that each front is read once.
template <class T>
void climb(const ChangingFactor<T>& factor, std::span<Walker<T>> walkers) {
  for (Walker<T>& walker : walkers)
    for (;; hand_up(factor, walker)) {
      factor.journal ? climb_tape<true>(factor, walker) : climb_tape<false>(factor, walker);
      if (walker.block == kNone || !factor.blocks[walker.block].on_tape) break;
    }
  for (;;) {
    Index index = kNone;
    for (const Walker<T>& walker : walkers)
      if (walker.block != kNone && (index == kNone || walker.block < index)) index = walker.block;
    if (index == kNone) return;

    Carried<T>* present[kVectorsPerPass];
    std::size_t count = 0;
    for (Walker<T>& walker : walkers)
      if (walker.block == index) present[count++] = &walker;
    rotate_block<T>(factor, index, {present, count});
    for (Walker<T>& walker : walkers) {
      if (walker.block != index) continue;
      if (factor.blocks[index].ends_node)
        hand_up(factor, walker);
      else
        walker.block = factor.blocks[index].next;
    }
  }
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
