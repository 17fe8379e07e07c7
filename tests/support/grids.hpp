// Stencil matrices of any size, for tests and benchmarks.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <symplan/error.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan::testing {

/// A box of nodes, numbered along x, then y, then z.
struct Grid {
  int nx = 1, ny = 1, nz = 1;
  int unknowns_per_node = 1;
  /// Couples all 26 surrounding nodes, not only the 6 along the axes.
  bool couples_corners = false;

  int nodes() const { return nx * ny * nz; }

  /// Calls visit(row, column) for each entry below the diagonal, node by node. The rows of each
  /// column ascend.
  template <class Visit>
  void for_each_coupling(Visit visit) const {
    const int width = unknowns_per_node;
    for (int node = 0; node < nodes(); ++node)
      for_each_neighbour(node, [&](int neighbour) {
        for (int column = node * width; column < (node + 1) * width; ++column)
          for (int row = neighbour * width; row < (neighbour + 1) * width; ++row)
            if (row > column) visit(row, column);
      });
  }

  /// Visits the nodes of the stencil around `node`, itself included, in ascending order.
  template <class Visit>
  void for_each_neighbour(int node, Visit visit) const {
    const int x = node % nx, y = node / nx % ny, z = node / nx / ny;
    const auto inside = [](int coordinate, int size) {
      return coordinate >= 0 && coordinate < size;
    };
    for (const int dz : {-1, 0, 1})
      for (const int dy : {-1, 0, 1})
        for (const int dx : {-1, 0, 1}) {
          const bool coupled = couples_corners || std::abs(dx) + std::abs(dy) + std::abs(dz) <= 1;
          if (coupled && inside(x + dx, nx) && inside(y + dy, ny) && inside(z + dz, nz))
            visit(node + dx + nx * (dy + ny * dz));
        }
  }
};

/// The lower triangle, in sorted columns, of the grid's Laplacian with seeded random weights and a
/// small shift that makes it positive definite.
inline SparseMatrix<double> grid_matrix(const Grid& grid) {
  constexpr double kShift = 1e-2;
  const int size = grid.nodes() * grid.unknowns_per_node;

  std::vector<std::int32_t> starts(size + 1);
  grid.for_each_coupling([&](int /*row*/, int column) { ++starts[column + 1]; });
  for (int column = 0; column < size; ++column) starts[column + 1] += starts[column] + 1;

  std::vector<std::int32_t> rows(starts.back());
  std::vector<double> values(starts.back(), kShift);
  for (int column = 0; column < size; ++column) rows[starts[column]] = column;

  std::mt19937 random(1);
  std::uniform_real_distribution<double> weights(0.5, 1.5);
  std::vector<std::int32_t> last_filled = starts;
  grid.for_each_coupling([&](int row, int column) {
    const double weight = weights(random);
    const std::int32_t entry = ++last_filled[column];
    rows[entry] = row;
    values[entry] = -weight;
    values[starts[row]] += weight;
    values[starts[column]] += weight;
  });
  return {Pattern::csc(size, size, starts, rows), std::move(values)};
}

/// The grid_matrix() named grid2d:N (5 points), grid3d:N (7 points) or solid:N (27 points, with 3
/// unknowns at each). N nodes lie along each side.
inline SparseMatrix<double> generated_matrix(std::string_view name) {
  const std::string_view kind = name.substr(0, name.find(':') + 1);
  const std::string_view digits = name.substr(kind.size());
  int side = 0;
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, side).ptr == end && side > 0) {
    if (kind == "grid2d:") return grid_matrix({side, side});
    if (kind == "grid3d:") return grid_matrix({side, side, side});
    if (kind == "solid:") return grid_matrix({side, side, side, 3, true});
  }
  throw Error("'" + std::string(name) + "' is not grid2d:N, grid3d:N or solid:N");
}

}  // namespace symplan::testing
