// The update kernels of the best instruction set that this processor has.
#pragma once

#include <array>
#include <span>

#include "numeric/updates/journal.hpp"

namespace symplan::numeric {

using symbolic::Index;
using symbolic::Offset;

/// The sign of W W^T.
enum class Change { update = 1, downdate = -1 };

/// The most vectors that one pass over the factor takes.
inline constexpr int kVectorsPerPass = 8;

/// One column of some rows below the factor's last. See probes.hpp.
inline constexpr int kBorderRows = 8;
template <class T>
using Border = std::array<T, kBorderRows>;

/// A vector on its way up the factor. What is left to add is w w^T / t.
template <class T>
struct Carried {
  T* w;  // by local row
  T t;
  Border<T> border = {};
};

template <class T>
struct RotatedPanel {
  T* cells;
  T* reciprocals;
  symbolic::Range columns;  // as local rows
  Index height;             // where the local rows end, in whole slivers
  Index first;              // all vectors are zero in the columns before this one
  T* backup;                // unless null, gets the old cells up to each sliver's diagonal
  /// Unless this is null, column j of the panel goes on in border[names[j]].
  Border<T>* border = nullptr;
  const Index* names = nullptr;
};

/// Its two arrays are all zeros, but for the rows of its block's node in `w`.
template <class T>
struct Walker : Carried<T> {
  T* spare;
  Index block;
};

template <class T>
struct ChangingFactor {
  const symbolic::ColumnBlocks& blocks;
  T* cells;
  Journal<T>* journal;  // null if the change will not be undone
  Border<T>* border;    // by column, or null
  /// An entry of w is dropped if its square over |t| is under this.
  T negligible;
};

template <class T>
struct UpdateKernels {
  /// Leaves what remains of each vector in its rows below the panel's columns.
  void (*rotate_panel)(const RotatedPanel<T>&, std::span<Carried<T>* const>);
  /// Takes each walker from its block past the root.
  void (*climb)(const ChangingFactor<T>&, std::span<Walker<T>>);
};

template <class T>
const UpdateKernels<T>& best_update_kernels();

}  // namespace symplan::numeric
