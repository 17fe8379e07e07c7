// The work on one tile of a grid, for the best instruction set that this processor has.
#pragma once

#include <algorithm>

#include "symbolic/stencil/grid_tiling.hpp"

namespace symplan::numeric {

/// Values in memory, addressed by their place in the grid.
template <class T>
struct Field {
  T* data = nullptr;
  symbolic::Offset y_stride = 0, z_stride = 0;
  /// Where data[0] would be if the field began at the grid's corner.
  symbolic::Offset origin = 0;

  T* at(symbolic::Index x, symbolic::Index y, symbolic::Index z) const {
    return data + (x + y * y_stride + z * z_stride - origin);
  }
};

template <class T>
struct Pass {
  const symbolic::GridTiling* tiling;
  Field<T> u;
  /// Has no data if there is no source.
  Field<const T> source;
  T* old_seams;
  T* new_seams;
  symbolic::Index steps;
  bool measures_change;
};

/// Bounds on the magnitudes in u and in the source, which may be far too high, and the largest
/// change. Infinity also stands for any value not finite.
template <class T>
struct Extremes {
  T u = 0, source = 0, change = 0;

  void include(const Extremes& other) {
    u = std::max(u, other.u);
    source = std::max(source, other.source);
    change = std::max(change, other.change);
  }
};

template <class T>
struct TileKernels {
  /// `scratch` has room for the tiling's rings.
  using Kernel = Extremes<T> (*)(const Pass<T>& pass, symbolic::Index tile, T* scratch);

  int lanes;
  /// Surveys u and the source, and fills the new seams.
  Kernel begin;
  /// Takes the steps, fills the new seams, and measures the last step's change if asked to.
  Kernel advance;
};

template <class T>
const TileKernels<T>& best_tile_kernels();

}  // namespace symplan::numeric
