// IC(0), for the best instruction set that this processor has.
#pragma once

#include "numeric/iterative/incomplete_rows.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::numeric {

template <class T>
struct IncompleteCholeskyKernel {
  /// Turns the rows of one task from those of A + shift diag(A) into those of L, with reciprocals
  /// on the diagonal. A pivot that breaks down leaves NaN there, and then it returns false: at
  /// once, unless it `goes_on`. `dense` is all zeros before and after, and has one number for each
  /// row, or kTallestBlock if the plan has tall blocks.
  bool (*factor_task)(const symbolic::Substitution& plan, symbolic::Index task, TriangleRows<T> l,
                      T shift, bool goes_on, T* dense);
};

template <class T>
const IncompleteCholeskyKernel<T>& best_incomplete_cholesky_kernel();

}  // namespace symplan::numeric
