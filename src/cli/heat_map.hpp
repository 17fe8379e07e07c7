// Pictures of values on a grid.
#pragma once

#include <filesystem>

#include <symplan/matrix_view.hpp>

namespace symplan::cli {

/// Writes a PNG of a square matrix, with its first row at the top and hues from blue at 0 to red
/// at 1. Small matrices are enlarged, and very large ones are sampled.
void write_heat_map(const std::filesystem::path& path, MatrixView<const double> u);

}  // namespace symplan::cli
