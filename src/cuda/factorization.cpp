// The public faces of Factors: one factor, and a batch.
#include <symplan/cuda/batch.hpp>

#include "src/cuda/factors.hpp"

namespace symplan::cuda {

// With the one column of Pivots.

template <Scalar T>
std::int64_t device_bytes(const CholeskyPlan& plan, std::int64_t count) {
  return numeric::cuda::Factor<T>::bytes_for(*plan.analysis(), checked_count(count)) +
         plan.size() * sizeof(T);
}

template <Scalar T>
Factorization<T>::Factorization(std::unique_ptr<Factors<T>> factors)
    : factors_(std::move(factors)) {}

template <Scalar T>
const CholeskyPlan& Factorization<T>::plan() const {
  return factors_->plan();
}

template <Scalar T>
Status Factorization<T>::factorize(Operand<const T> values, T shift) {
  Status status;
  factors_->factorize(values, {&status, 1}, shift);
  return status;
}

template <Scalar T>
Status Factorization<T>::factorize(const SparseMatrix<T>& matrix, T shift) {
  return factors_->factorize(matrix, shift);
}

template <Scalar T>
void Factorization<T>::solve(Operand<const T> b, Operand<T> x) const {
  factors_->solve_all(b, x);
}

template <Scalar T>
double Factorization<T>::log_determinant() const {
  return factors_->log_determinant(0);
}

template <Scalar T>
Inertia Factorization<T>::inertia() const {
  return factors_->inertia(0);
}

template <Scalar T>
Cholesky<T>::Cholesky(const CholeskyPlan& plan, const CholeskyOptions& options, Stream stream)
    : Factorization<T>(std::make_unique<Factors<T>>(plan, 1, options, stream)) {}

template <Scalar T>
Ldlt<T>::Ldlt(const CholeskyPlan& plan, const LdltOptions& options, Stream stream)
    : Factorization<T>(std::make_unique<Factors<T>>(plan, 1, options, stream)) {}

template <Scalar T>
std::int32_t Ldlt<T>::changed_pivots() const {
  return this->factors_->changed_pivots(0);
}

template <Scalar T>
FactorBatch<T>::FactorBatch(std::unique_ptr<Factors<T>> factors) : factors_(std::move(factors)) {}

template <Scalar T>
const CholeskyPlan& FactorBatch<T>::plan() const {
  return factors_->plan();
}

template <Scalar T>
std::int64_t FactorBatch<T>::count() const {
  return factors_->count();
}

template <Scalar T>
std::int64_t FactorBatch<T>::factorize(Operand<const T> values, std::span<Status> statuses,
                                       T shift) {
  return factors_->factorize(values, statuses, shift);
}

template <Scalar T>
void FactorBatch<T>::solve(Operand<const T> b, Operand<T> x) const {
  factors_->solve_each(b, x);
}

template <Scalar T>
std::int64_t FactorBatch<T>::factorize_and_solve(Operand<const T> values, Operand<const T> b,
                                                 Operand<T> x, std::span<Status> statuses,
                                                 T shift) {
  const std::int64_t failures = factorize(values, statuses, shift);
  solve(b, x);
  return failures;
}

template <Scalar T>
double FactorBatch<T>::log_determinant(std::int64_t system) const {
  return factors_->log_determinant(system);
}

template <Scalar T>
Inertia FactorBatch<T>::inertia(std::int64_t system) const {
  return factors_->inertia(system);
}

template <Scalar T>
CholeskyBatch<T>::CholeskyBatch(const CholeskyPlan& plan, std::int64_t count,
                                const CholeskyOptions& options, Stream stream)
    : FactorBatch<T>(std::make_unique<Factors<T>>(plan, count, options, stream)) {}

template <Scalar T>
LdltBatch<T>::LdltBatch(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options,
                        Stream stream)
    : FactorBatch<T>(std::make_unique<Factors<T>>(plan, count, options, stream)) {}

template <Scalar T>
std::int32_t LdltBatch<T>::changed_pivots(std::int64_t system) const {
  return this->factors_->changed_pivots(system);
}

#define SYMPLAN_INSTANTIATE(T)                                              \
  template std::int64_t device_bytes<T>(const CholeskyPlan&, std::int64_t); \
  template class Factorization<T>;                                          \
  template class Cholesky<T>;                                               \
  template class Ldlt<T>;                                                   \
  template class FactorBatch<T>;                                            \
  template class CholeskyBatch<T>;                                          \
  template class LdltBatch<T>;
SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan::cuda
