// Scales that do not depend on the units of the unknowns.
#pragma once

#include "src/factor/kept_matrix.hpp"

namespace symplan::pivoting {

/// Where the diagonal is weak, many scalings equilibrate a matrix. One that lies far from its start
/// may shrink entries that matter until they are lost in the factor's rounding errors.
template <class T>
bool has_drifted(const factor::KeptMatrix<T>& matrix);

/// Brings the nonzeros as near to 1 as they can all be, after Curtis and Reid. Empty if the scalar
/// type cannot hold the scales.
template <class T>
symbolic::Array<T> central_scales(const factor::KeptMatrix<T>& matrix);

/// 2 to each power, or nothing if the scalar type cannot hold those.
template <class T>
symbolic::Array<T> scales_from_logs(std::span<const double> logs);

}  // namespace symplan::pivoting
