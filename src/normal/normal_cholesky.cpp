#include <cmath>
#include <string>

#include <symplan/normal_equations.hpp>

#include "numeric/normal/product.hpp"
#include "src/checks.hpp"
#include "src/factor/state.hpp"
#include "src/value_faults.hpp"

namespace symplan {

template <Scalar T>
class NormalCholesky<T>::Multiplier : public numeric::NormalProduct<T> {
  using numeric::NormalProduct<T>::NormalProduct;
};

template <Scalar T>
NormalCholesky<T>::NormalCholesky(const NormalPlan& plan, const CholeskyOptions& options)
    : Cholesky<T>(plan.cholesky(), options),
      plan_(plan),
      multiplier_(std::make_unique<Multiplier>(plan.analysis(), options.threads)) {
  this->state_->is_of_product = true;
}

template <Scalar T>
Status NormalCholesky<T>::factorize(std::span<const T> values, T shift) {
  return factor_product(values, nullptr, shift);
}

template <Scalar T>
Status NormalCholesky<T>::factorize(std::span<const T> values, std::span<const T> weights,
                                    T shift) {
  this->state_->outcome.forget();
  check_size("weights", std::ssize(weights), plan_.analysis()->vectors());
  for (std::size_t k = 0; k < weights.size(); ++k)
    if (!std::isfinite(weights[k])) throw Error("weights[" + std::to_string(k) + "] is not finite");
  return factor_product(values, weights.data(), shift);
}

template <Scalar T>
Status NormalCholesky<T>::factorize(const SparseMatrix<T>& a, T shift) {
  this->state_->outcome.forget();
  check_same_pattern(a.pattern(), plan_.pattern());
  return factorize(a.values(), shift);
}

template <Scalar T>
Status NormalCholesky<T>::factorize(const SparseMatrix<T>& a, std::span<const T> weights, T shift) {
  this->state_->outcome.forget();
  check_same_pattern(a.pattern(), plan_.pattern());
  return factorize(a.values(), weights, shift);
}

template <Scalar T>
Status NormalCholesky<T>::factor_product(std::span<const T> values, const T* weights, T shift) {
  Outcome<>& outcome = this->state_->outcome;
  outcome.forget();
  check_size("values", std::ssize(values), plan_.pattern().entries());
  multiplier_->multiply(values.data(), weights);
  const Status status = this->state_->factorize(multiplier_->values(), shift);
  if (status.code() != StatusCode::not_finite) return status;

  // Each value is squared into the diagonal, so a bad one is sought only now.
  if (const Status cause = find_not_finite(plan_.pattern(), {}, values); !cause)
    return outcome.record(cause);
  outcome.forget();
  throw Error("the product overflows at " + place_name(status.row(), status.column()) +
              ": scale A or the weights down");
}

template <Scalar T>
std::span<const T> NormalCholesky<T>::product_values() const {
  return multiplier_->values();
}

template class NormalCholesky<double>;
template class NormalCholesky<float>;

}  // namespace symplan
