// Checks of the stencil's arguments, for every back end. Each throws an Error that names the cause
// and the place.
#pragma once

#include <cstdint>
#include <optional>

#include <symplan/stencil.hpp>

#include "numeric/stencil/relaxation.hpp"

namespace symplan {

void check_sides(int dimensions, std::int64_t nx, std::int64_t ny, std::int64_t nz);
void check_steps(std::int64_t steps);
void check_goal(const StencilGoal& goal);

/// The values fit the shape, and lie apart. It reads none of them.
template <class T>
numeric::Grids<T> checked_grids(const GridShape& shape, GridValues<T> u,
                                std::optional<GridValues<const T>> source);

/// Every value is finite, and no sum can overflow within `steps`. The grids are read only if the
/// bounds in `largest` leave that in doubt.
template <class T>
void check_magnitudes(const GridShape& shape, const numeric::Grids<T>& grids,
                      const numeric::Extremes<T>& largest, std::int64_t steps);

/// The same by a slow search, where the largest values are not known.
template <class T>
void check_magnitudes(const GridShape& shape, const numeric::Grids<T>& grids, std::int64_t steps);

}  // namespace symplan
