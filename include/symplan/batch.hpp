// Many sparse matrices with one pattern, factored and solved together.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/factorization.hpp>
#include <symplan/owned.hpp>

namespace symplan {

/// What CholeskyBatch and LdltBatch have in common. Column k of each view belongs to system k.
/// A system's results depend neither on its place in the batch, nor on the other systems, nor on
/// the threads. Any number of threads may call the const members at once.
template <Scalar T = double>
class FactorBatch {
 public:
  virtual ~FactorBatch() = default;

  const CholeskyPlan& plan() const;
  std::int64_t count() const;
  /// Whether vectors run across the batch. If that would be slower, as it is for a large pattern,
  /// each system is factored by itself.
  bool is_vectorized() const;

  /// Factors each A_k + shift I, where values(p, k) belongs to entry p of the analyzed pattern.
  /// Each system gets the status that a factor of its own would give. Returns how many failed.
  [[nodiscard]] std::int64_t factorize(MatrixView<const T> values, std::span<Status> statuses,
                                       T shift = 0);

  /// Solves each A_k x_k = b_k. The views may be the same. Where the factorization failed, x_k is
  /// NaN. It is NaN too if b_k is not finite, or x_k overflows or shows A_k to be singular; then
  /// the call throws for the first such system, after it has solved all others.
  void solve(MatrixView<const T> b, MatrixView<T> x) const;

  /// Both at once, while each factor is in the cache. It keeps no factors, and so needs no memory
  /// for them.
  [[nodiscard]] std::int64_t factorize_and_solve(MatrixView<const T> values, MatrixView<const T> b,
                                                 MatrixView<T> x, std::span<Status> statuses,
                                                 T shift = 0);

  /// log |det A_k|, and the signs of its eigenvalues. They throw if the system has no factor,
  /// and the first if it turns out to be singular.
  double log_determinant(std::int64_t system) const;
  Inertia inertia(std::int64_t system) const;

 protected:
  class State;

  explicit FactorBatch(std::unique_ptr<State> state);
  FactorBatch(const FactorBatch&) = default;
  FactorBatch(FactorBatch&&) noexcept = default;
  FactorBatch& operator=(const FactorBatch&) = default;
  FactorBatch& operator=(FactorBatch&&) noexcept = default;

  detail::Copyable<State> state_;
};

/// `count` systems with the guarantees of Cholesky.
template <Scalar T = double>
class CholeskyBatch : public FactorBatch<T> {
 public:
  CholeskyBatch(const CholeskyPlan& plan, std::int64_t count, const CholeskyOptions& options = {});
};

/// `count` systems with the guarantees of Ldlt. Pivoting::safe factors the indefinite ones one by
/// one, so quasi-definite matrices are much faster with Pivoting::none.
template <Scalar T = double>
class LdltBatch : public FactorBatch<T> {
 public:
  LdltBatch(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options = {});

  /// As in Ldlt. It also answers after factorize_and_solve().
  std::int32_t changed_pivots(std::int64_t system) const;
};

extern template class FactorBatch<double>;
extern template class FactorBatch<float>;
extern template class CholeskyBatch<double>;
extern template class CholeskyBatch<float>;
extern template class LdltBatch<double>;
extern template class LdltBatch<float>;

}  // namespace symplan
