// The loop whose bits the stencil must give.
#pragma once

#include <cstdint>
#include <vector>

#include <symplan/stencil.hpp>

namespace symplan::testing {

/// An empty source is none.
template <class T>
std::vector<T> plain_steps(const GridShape& shape, std::vector<T> values,
                           const std::vector<T>& source, std::int64_t steps) {
  const bool solid = shape.dimensions() == 3;
  const std::int64_t nx = shape.nx(), ny = shape.ny(), plane = nx * ny, margin = solid ? 1 : 0;
  std::vector<T> next = values;
  for (; steps > 0; --steps, values.swap(next))
    for (std::int64_t k = margin; k < shape.nz() - margin; ++k)
      for (std::int64_t j = 1; j < ny - 1; ++j)
        for (std::int64_t i = 1; i < nx - 1; ++i) {
          const std::int64_t at = i + nx * (j + ny * k);
          const T* const u = values.data() + at;
          T sum = (u[-1] + u[1]) + (u[-nx] + u[nx]);
          if (solid) sum += u[-plane] + u[plane];
          if (!source.empty()) sum += source[at];
          next[at] = (solid ? T{1} / 6 : T{0.25}) * sum;
        }
  return values;
}

}  // namespace symplan::testing
