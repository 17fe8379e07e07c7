// The plan of a preconditioner M = L U whose factors have the pattern of A.
#pragma once

#include "symbolic/iterative/matrix_rows.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

/// The factors' values are stored place by place.
struct Sweeps {
  /// A solve with a factor. The sources of its rows are that factor's places.
  struct Sweep {
    SortedRows rows;
    Substitution substitution;
  };

  Array<Index> order, number;  // inverse to each other; empty for the caller's order
  /// If U = L^T, `upper` is empty, and both sweeps read L.
  SortedRows lower, upper;
  /// The forward sweep's order also serves to find the factors, row by row.
  Sweep forward, backward;
  /// If so, both sweeps read L where it lies, and `forward` holds only the order of the rows.
  bool is_thin_chain = false;
};

Sweeps plan_sweeps(const MatrixRows& matrix, Array<Index> order, bool is_symmetric, int threads);

}  // namespace symplan::symbolic
