// The triangles of a square matrix, as `solve` and `inspect` both see them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/sparse_matrix.hpp>

#include "src/cli/report.hpp"

namespace symplan::cli {

/// "lower" or "upper".
std::string name_of(Triangle triangle);

/// The triangle that holds all of A's nonzeros, or `both`. Stored zeros do not count, since an
/// array file lists every one. A diagonal matrix is lower.
Triangle side_of(const SparseMatrix<double>& a);

/// A triangle of a matrix in compressed columns. Reports how many entries it leaves out.
SparseMatrix<double> take_triangle(const SparseMatrix<double>& a, Triangle triangle,
                                   Report& report);

/// The rows in which any column of b is not zero, ascending. The reach starts from them.
std::vector<std::int32_t> nonzero_rows(MatrixView<const double> b);
std::vector<std::int32_t> nonzero_rows(const SparseMatrix<double>& b);

void report_reach(std::int64_t reached, std::int32_t columns, Report& report);

}  // namespace symplan::cli
