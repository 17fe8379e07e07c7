// The plan of a preconditioner M = L U whose factors have the pattern of A.
#pragma once

#include "symbolic/iterative/matrix_rows.hpp"
#include "symbolic/row_schedule.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

struct Sweeps {
  /// A solve with a factor whose values are stored place by place.
  struct Sweep {
    LowerTriangle triangle;
    Substitution substitution;
  };

  /// If so, U is stored transposed, and `upper` is `lower`.
  bool is_symmetric;
  Array<Index> order, number;  // inverse to each other; empty for the caller's order
  SortedRows lower, upper;
  /// Each row waits for the rows that its columns in L name.
  RowSchedule elimination;
  Sweep forward, backward;
};

Sweeps plan_sweeps(const MatrixRows& matrix, Array<Index> order, bool is_symmetric, int threads);

}  // namespace symplan::symbolic
