#include "numeric/singularity.hpp"

#include <algorithm>
#include <cmath>

namespace symplan::numeric {
namespace {

using symbolic::kNone;

// In units of epsilon. Rounding leaves a singular matrix with unit diagonal an eigenvalue under 1.
constexpr double kLeastEigenvalue = 8;

// Let S^2 be A's diagonal and y = S A^-1 S e_j. The Rayleigh quotient of S^-1 A S^-1 at y is
// y_j / y^T y. It is never below the least eigenvalue, and is close to it if pivot j is noise.
template <class T>
double rayleigh_quotient(const Factor<T>& factor, Index column, T entry, std::span<T> workspace) {
  const std::vector<Index>& permutation = factor.analysis().tree.permutation;
  const std::span<T> x = workspace.first(permutation.size());
  std::fill(x.begin(), x.end(), 0);
  x[permutation[column]] = std::sqrt(entry);
  const MatrixView<T> view(x.data(), std::ssize(x), 1);
  if (factor.solve(view, view, workspace.subspan(x.size())) != SolveOutcome::solved) return 0;

  double squares = 0;
  factor.for_each_pivot([&](Index j, double diagonal, T /*reciprocal*/) {
    squares += diagonal * x[permutation[j]] * x[permutation[j]];
  });
  return std::sqrt(static_cast<double>(entry)) * x[permutation[column]] / squares;
}

}  // namespace

// If A z = 0 with z_j = 1, rounding leaves d_j at about epsilon times the sum of a_ii z_i^2. So
// two pivots are suspect: the one that is least against its own a_jj, and the least of all,
// against the trace, for in a Laplacian z is all ones however its weights are graded.
template <class T>
Index SingularityTest<T>::dependent_column(const Factor<T>& factor, std::span<T> workspace) const {
  if (threshold_ == 0) return kNone;
  const double least_eigenvalue = threshold_ * kLeastEigenvalue * kEpsilon;
  const PivotSummary<T> summary = factor.pivot_summary();
  const double small = std::max(std::sqrt(kEpsilon), least_eigenvalue * factor.analysis().tree.size());
  const bool small_in_column = summary.greatest_loss * small > 1;
  const bool small_in_matrix = least_eigenvalue * summary.trace * summary.greatest_reciprocal > 1;
  if (!small_in_column && !small_in_matrix) return kNone;

  struct Suspect {
    Index column = kNone;
    T entry = 0;
  } in_column, in_matrix;
  factor.for_each_pivot([&](Index column, T entry, T reciprocal) {
    if (small_in_column && entry * reciprocal == summary.greatest_loss) in_column = {column, entry};
    if (small_in_matrix && reciprocal == summary.greatest_reciprocal) in_matrix = {column, entry};
  });
  if (in_matrix.column == in_column.column) in_matrix = {};

  for (const auto [column, entry] : {in_column, in_matrix})
    if (column != kNone && !(rayleigh_quotient(factor, column, entry, workspace) > least_eigenvalue))
      return column;
  return kNone;
}

template class SingularityTest<double>;
template class SingularityTest<float>;

}  // namespace symplan::numeric
