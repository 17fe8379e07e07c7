// Iterative refinement: solves with one matrix, given a way to solve with another that is near it.
#pragma once

#include <symplan/factorization.hpp>

#include "src/factor/kept_matrix.hpp"
#include "symbolic/threads.hpp"

namespace symplan::factor {

/// The columns that are refined together.
inline constexpr symbolic::Offset kRefinedColumns = 16;

inline std::size_t refinement_scratch_size(symbolic::Offset rows, symbolic::Offset columns) {
  return 3 * rows * std::min(columns, kRefinedColumns);
}

void check_refinement(const RefinementOptions& options);

/// Which backward error must get small: that of the whole system, or that of each row too. A
/// perturbation can swamp the small entries of x unseen by any norm.
enum class Demand { normwise, rowwise };

/// correct(r) overwrites r with a rough A^-1 r. Each column goes on while its backward error
/// halves, or with no tolerance that of its worst row, and ends as the best that it has been. b and
/// x may be the same array. Throws, before it writes x, if b is not finite.
template <class T>
Refinement refine(const KeptMatrix<T>& matrix, symbolic::Callback<MatrixView<T>> correct,
                  MatrixView<const T> b, MatrixView<T> x, std::span<T> scratch,
                  const RefinementOptions& options = {});

/// The same, but if some columns do not converge, fall_back(b, x) gets to solve for them.
template <class T>
void refine_or(const KeptMatrix<T>& matrix, symbolic::Callback<MatrixView<T>> correct,
               symbolic::Callback<MatrixView<const T>, MatrixView<T>> fall_back,
               MatrixView<const T> b, MatrixView<T> x, std::span<T> scratch, Demand demand);

}  // namespace symplan::factor
