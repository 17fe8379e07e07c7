// The executor for symmetric matrices that need not be positive definite.
#pragma once

#include <cstdint>

#include <symplan/factorization.hpp>

namespace symplan {

/// A sparse factor A = P^T L D L^T P, where L has a unit diagonal and D has blocks of size 1 or 2.
template <Scalar T = double>
class Ldlt : public Factorization<T> {
 public:
  explicit Ldlt(const CholeskyPlan& plan, const LdltOptions& options = {});

  /// How many pivots the last factorization changed. With Pivoting::none those are the ones that
  /// pivot_replacement took, and the factor is that of the changed matrix. Otherwise they were
  /// too small to use, and every result is corrected for them.
  std::int32_t changed_pivots() const;
};

/// Whether a matrix that Cholesky has refused may suit an Ldlt.
/// An indefinite matrix may have a tiny positive pivot, which Cholesky takes for a singular one.
inline bool calls_for_ldlt(Status cholesky) {
  return cholesky.code() == StatusCode::not_positive_definite ||
         cholesky.code() == StatusCode::singular;
}

extern template class Ldlt<double>;
extern template class Ldlt<float>;

}  // namespace symplan
