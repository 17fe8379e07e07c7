// The graph of a symmetric matrix.
#pragma once

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Each vertex's neighbours, each once and never itself.
using Graph = Lists<Index>;

/// Whether a factorization takes its value for (row, column) and (column, row) from this entry.
constexpr bool supplies_value(Triangle triangle, Index row, Index column) {
  return triangle == Triangle::upper ? row <= column : row >= column;
}

/// Whether the entry is looked at; with both triangles, the upper one is compared with the lower.
constexpr bool is_read(Triangle triangle, Index row, Index column) {
  return triangle == Triangle::both || supplies_value(triangle, row, column);
}

/// An edge joins i and j if (i, j) or (j, i) is read.
Graph graph_of(const Pattern& pattern, Triangle triangle);

}  // namespace symplan::symbolic
