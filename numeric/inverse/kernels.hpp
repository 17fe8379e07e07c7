// The vector kernels that find entries of an inverse.
#pragma once

#include "numeric/factor.hpp"
#include "symbolic/inverse/maps.hpp"
#include "symbolic/inverse/program.hpp"

namespace symplan::numeric {

/// Where a worker's packed operands lie in its scratch.
struct InverseScratch {
  explicit InverseScratch(const symbolic::InverseMaps& maps) {
    const Offset tall = symbolic::round_up(maps.tallest_block, symbolic::kTileUnit);
    const Offset wide = symbolic::round_up(maps.widest_strip, symbolic::kTileUnit);
    corner = right + wide * tall;
    desk = corner + wide * wide;
    left = desk + symbolic::kTileUnit * tall;
    size = left + tall * tall;
  }

  Offset right = 0, corner, desk, left, size;
};

template <class T>
struct InverseContext {
  const symbolic::Structure& structure;
  const symbolic::Layout& layout;
  const symbolic::ColumnBlocks& blocks;
  const symbolic::InverseMaps& maps;
  const PivotChoices<T>& choices;
  const T* factor;
  T* inverse;
  T* scratch;
};

/// A solve for as many right-hand sides as a vector has lanes, on some of the factor's blocks.
template <class T>
struct PathContext {
  const symbolic::Structure& structure;
  const symbolic::ColumnBlocks& blocks;
  const PivotChoices<T>& choices;
  const T* factor;
  T* x;      // a vector for each column of the tree
  T* local;  // a vector for each row of the tallest node
};

template <class T>
struct InverseKernels {
  int lanes;
  /// Returns whether the diagonal entries that it found are finite. Any other that is not finite
  /// spoils one of those.
  bool (*run_step)(const InverseContext<T>&, const symbolic::InverseStep&);
  /// Applies one block's share of D^-1 L^-1, or of L^-T.
  void (*forward)(const PathContext<T>&, Index block);
  void (*backward)(const PathContext<T>&, Index block);
};

template <class T>
const InverseKernels<T>& best_inverse_kernels();

}  // namespace symplan::numeric
