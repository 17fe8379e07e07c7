// Many sparse matrices with one pattern, factored and solved together on the device.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/cuda/factorization.hpp>
#include <symplan/owned.hpp>

namespace symplan::cuda {

/// Column k of each operand belongs to system k, which gets the bits and the status that a factor
/// of its own would give.
template <Scalar T = double>
class FactorBatch {
 public:
  virtual ~FactorBatch() = default;

  const CholeskyPlan& plan() const;
  std::int64_t count() const;

  /// Factors each A_k + shift I, where values(p, k) belongs to entry p of the analyzed pattern.
  /// Returns how many failed.
  [[nodiscard]] std::int64_t factorize(Operand<const T> values, std::span<Status> statuses,
                                       T shift = 0);

  /// Solves each A_k x_k = b_k. The two may be the same array. Where the factorization failed, x_k
  /// is NaN. It is NaN too if b_k is not finite, or x_k overflows or shows A_k to be singular; then
  /// the call throws for the first such system, after it has solved all others.
  void solve(Operand<const T> b, Operand<T> x) const;

  /// One after the other. Unlike its namesake, it keeps the factors.
  [[nodiscard]] std::int64_t factorize_and_solve(Operand<const T> values, Operand<const T> b,
                                                 Operand<T> x, std::span<Status> statuses,
                                                 T shift = 0);

  /// log |det A_k|, and the signs of its eigenvalues. They throw if the system has no factor, and
  /// the first also if Cholesky's factor turns out to be singular.
  double log_determinant(std::int64_t system) const;
  Inertia inertia(std::int64_t system) const;

 protected:
  explicit FactorBatch(std::unique_ptr<Factors<T>> factors);
  FactorBatch(FactorBatch&&) noexcept = default;
  FactorBatch& operator=(FactorBatch&&) noexcept = default;

  detail::Owned<Factors<T>> factors_;
};

template <Scalar T = double>
class CholeskyBatch : public FactorBatch<T> {
 public:
  CholeskyBatch(const CholeskyPlan& plan, std::int64_t count, const CholeskyOptions& options = {},
                Stream stream = nullptr);
};

/// For quasi-definite matrices: the options must say Pivoting::none.
template <Scalar T = double>
class LdltBatch : public FactorBatch<T> {
 public:
  LdltBatch(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options,
            Stream stream = nullptr);

  std::int32_t changed_pivots(std::int64_t system) const;
};

extern template class FactorBatch<double>;
extern template class FactorBatch<float>;
extern template class CholeskyBatch<double>;
extern template class CholeskyBatch<float>;
extern template class LdltBatch<double>;
extern template class LdltBatch<float>;

}  // namespace symplan::cuda
