// How well a solution solves its system.
#pragma once

#include <symplan/matrix_view.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan::cli {

/// The largest |b - A x| / (|A| |x| + |b|) over the columns, in the infinity norm. A has no
/// repeated entries, and all values are finite.
double backward_error(const SparseMatrix<double>& a, MatrixView<const double> b,
                      MatrixView<const double> x);

}  // namespace symplan::cli
