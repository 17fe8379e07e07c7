// Matrices of shapes that tempt an algorithm to do more than its share of work.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include <symplan/sparse_matrix.hpp>

#include "bench/ordering/edges.hpp"
#include "numeric/singularity.hpp"

namespace symplan::bench {

inline Edges edges_of(const std::string& shape, int size) {
  constexpr int kWidth = 4, kPieceSize = 5, kHubs = 20;
  const auto side = static_cast<int>(std::sqrt(size));
  Edges edges;
  for (int vertex = 1; vertex < size; ++vertex) {
    const auto join = [&](int first, int end) {
      for (int other = std::max(first, 0); other < std::min(end, vertex); ++other)
        edges.emplace_back(other, vertex);
    };
    if (shape == "grid") {
      if (vertex % side != 0) join(vertex - 1, vertex);
      join(vertex - side, vertex - side + 1);
    } else if (shape == "band") {
      join(vertex - kWidth, vertex);
    } else if (shape == "star") {
      join(0, 1);
    } else if (shape == "arrow") {
      join(0, kWidth);
      join(std::max(vertex - 1, kWidth), vertex);
    } else if (shape == "hubs") {
      join(vertex % kHubs, vertex % kHubs + 1);
      join(std::max(vertex - 1, kHubs), vertex);
    } else if (shape == "pieces") {
      join(vertex - vertex % kPieceSize, vertex);
    } else {
      throw std::runtime_error("the shapes are grid, band, star, arrow, hubs and pieces");
    }
  }
  return edges;
}

/// The lower triangle of a weighted Laplacian plus the identity.
inline SparseMatrix<double> laplacian(int size, const Edges& edges) {
  const Pattern pattern = lower_pattern(size, edges);
  std::vector<double> values(pattern.entries(), 1);
  pattern.for_each_entry([&](int row, int column, int entry) {
    if (row == column) return;
    values[entry] = -0.5 - numeric::scattered(entry);
    for (const int end : {row, column}) values[pattern.starts()[end]] -= values[entry];
  });
  return {pattern, std::move(values)};
}

/// A row for each edge and for each vertex, so that A^T A has the graph's pattern.
inline SparseMatrix<double> incidence(int size, const Edges& edges) {
  symbolic::Lists<int> rows;
  for (const auto& [first, second] : edges) rows.push_list(std::array{first, second});
  for (int vertex = 0; vertex < size; ++vertex) rows.push_list(std::array{vertex});
  std::vector<double> values(rows.items.size(), 1);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) values[2 * edge] = -1;
  return {Pattern::csr(rows.size(), size, rows.starts, rows.items), std::move(values)};
}

/// The lower triangle of [A B^T; B 0], where each row of B ties two neighbouring unknowns.
inline SparseMatrix<double> constrained(const SparseMatrix<double>& lower) {
  const int size = lower.rows() + lower.rows() / 2;
  const auto starts = lower.pattern().starts();
  symbolic::Lists<int> columns;
  std::vector<double> values;
  for (int column = 0; column < size; ++column) {
    if (column < lower.rows())
      for (int entry = starts[column]; entry < starts[column + 1]; ++entry) {
        columns.items.push_back(lower.pattern().indices()[entry]);
        values.push_back(lower.values()[entry]);
      }
    if (const int tie = lower.rows() + column / 2; tie < size) {
      columns.items.push_back(tie);
      values.push_back(column % 2 == 0 ? 1 : -1);
    }
    columns.close_list();
  }
  return {Pattern::csc(size, size, columns.starts, columns.items), std::move(values)};
}

}  // namespace symplan::bench
