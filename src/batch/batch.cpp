#include <symplan/batch.hpp>

#include <cmath>

#include "src/batch/systems.hpp"
#include "src/checks.hpp"

namespace symplan {

template <Scalar T>
class FactorBatch<T>::State : public batch::Systems<T> {
 public:
  using batch::Systems<T>::Systems;

  batch::Matrices<T> checked(MatrixView<const T> values, T shift,
                             std::span<const Status> statuses) const {
    check_size("rows in values", values.rows(), this->plan().pattern().entries());
    check_size("columns in values", values.columns(), this->count());
    check_size("statuses", std::ssize(statuses), this->count());
    if (!std::isfinite(shift)) throw Error("the shift is not finite");
    return {values, shift};
  }

  batch::Vectors<T> checked(MatrixView<const T> b, MatrixView<T> x) const {
    check_size("columns in b", b.columns(), this->count());
    check_right_hand_sides<T>(b, x, this->plan().size());
    return {b, x};
  }
};

template <Scalar T>
FactorBatch<T>::FactorBatch(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
const CholeskyPlan& FactorBatch<T>::plan() const {
  return state_->plan();
}

template <Scalar T>
std::int64_t FactorBatch<T>::count() const {
  return state_->count();
}

template <Scalar T>
bool FactorBatch<T>::is_vectorized() const {
  return state_->is_vectorized();
}

template <Scalar T>
std::int64_t FactorBatch<T>::factorize(MatrixView<const T> values, std::span<Status> statuses,
                                       T shift) {
  state_->forget();
  return state_->factorize(state_->checked(values, shift, statuses), nullptr, statuses);
}

template <Scalar T>
void FactorBatch<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  state_->solve(state_->checked(b, x));
}

template <Scalar T>
std::int64_t FactorBatch<T>::factorize_and_solve(MatrixView<const T> values, MatrixView<const T> b,
                                                 MatrixView<T> x, std::span<Status> statuses,
                                                 T shift) {
  state_->forget();
  const batch::Matrices<T> matrices = state_->checked(values, shift, statuses);
  const batch::Vectors<T> vectors = state_->checked(b, x);
  if (overlap<T>(values, x)) throw Error("the values overlap x");
  return state_->factorize(matrices, &vectors, statuses);
}

template <Scalar T>
double FactorBatch<T>::log_determinant(std::int64_t system) const {
  return state_->log_determinant(system);
}

template <Scalar T>
Inertia FactorBatch<T>::inertia(std::int64_t system) const {
  return state_->inertia(system);
}

template <Scalar T>
CholeskyBatch<T>::CholeskyBatch(const CholeskyPlan& plan, std::int64_t count,
                                const CholeskyOptions& options)
    : FactorBatch<T>(std::make_unique<typename CholeskyBatch::State>(plan, count, options)) {}

template <Scalar T>
LdltBatch<T>::LdltBatch(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options)
    : FactorBatch<T>(std::make_unique<typename LdltBatch::State>(plan, count, options)) {}

template <Scalar T>
std::int32_t LdltBatch<T>::changed_pivots(std::int64_t system) const {
  return this->state_->changed_pivots(system);
}

template class FactorBatch<double>;
template class FactorBatch<float>;
template class CholeskyBatch<double>;
template class CholeskyBatch<float>;
template class LdltBatch<double>;
template class LdltBatch<float>;

}  // namespace symplan
