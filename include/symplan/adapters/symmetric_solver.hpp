// For clients that cannot say whether their symmetric matrix is definite.
#pragma once

#include <optional>
#include <span>

#include <symplan/cholesky.hpp>
#include <symplan/ldlt.hpp>

namespace symplan {

/// Factors by Cholesky, which is the quicker, and where that fails by L D L^T with safe pivoting.
template <Scalar T = double>
class SymmetricSolver {
 public:
  SymmetricSolver(const CholeskyPlan& plan, int threads)
      : cholesky_(plan, {.threads = threads}), threads_(threads) {}

  const CholeskyPlan& plan() const { return cholesky_.plan(); }

  /// Factors A + shift I.
  Status factorize(std::span<const T> values, T shift = 0) {
    const Status status = factorize_definite(values, shift);
    return calls_for_ldlt(status) ? factorize_indefinite(values, shift) : status;
  }

  /// The same, but fails unless the matrix is positive definite.
  Status factorize_definite(std::span<const T> values, T shift = 0) {
    if (ldlt_) ldlt_->clear();
    is_cholesky_ = true;
    return cholesky_.factorize(values, shift);
  }

  /// The same, but does not try Cholesky first.
  Status factorize_indefinite(std::span<const T> values, T shift = 0) {
    if (!ldlt_) ldlt_.emplace(plan(), LdltOptions{.threads = threads_});
    cholesky_.clear();
    is_cholesky_ = false;
    return ldlt_->factorize(values, shift);
  }

  /// These speak of the last factorization. The factor of the other kind is then empty.
  bool is_cholesky() const { return is_cholesky_; }
  const Factorization<T>& factor() const {
    if (is_cholesky_) return cholesky_;
    return *ldlt_;
  }

 private:
  Cholesky<T> cholesky_;
  std::optional<Ldlt<T>> ldlt_;
  int threads_;
  bool is_cholesky_ = true;
};

}  // namespace symplan
