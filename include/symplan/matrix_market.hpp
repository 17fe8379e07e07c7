// Matrix Market files.
#pragma once

#include <filesystem>

#include <symplan/matrix_view.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

/// Reads a file into sorted compressed columns, with symmetry expanded and repeats summed.
SparseMatrix<double> read_matrix_market(const std::filesystem::path& path);

}  // namespace symplan
