#include <symplan/cholesky.hpp>

#include <cmath>

#include "src/factor/definite.hpp"
#include "src/factor/mixed.hpp"
#include "src/factor/state.hpp"

namespace symplan {
namespace {

using numeric::Change;

template <class T>
std::unique_ptr<factor::Method<T>> method_for(const CholeskyPlan& plan,
                                              const CholeskyOptions& options) {
  return factor::in_precision<T>(
      plan, options,
      []<class U>(const CholeskyPlan& same_plan, const CholeskyOptions& own_options) {
        return std::make_unique<factor::Definite<U>>(same_plan, own_options);
      });
}

template <class T, class State, class... Vectors>
Status apply(Change change, State& state, const Vectors&... w) {
  auto& method = static_cast<factor::Definite<T>&>(state.method->in_full_precision());
  const Status status = method.change(change, w...);
  if (method.is_lost()) state.outcome.record(status);
  return status;
}

}  // namespace

template <Scalar T>
Cholesky<T>::Cholesky(const CholeskyPlan& plan, const CholeskyOptions& options)
    : Factorization<T>(std::make_unique<typename Cholesky::State>(
          plan, Cholesky::State::Form::llt, options.threads, method_for<T>(plan, options))) {}

template <Scalar T>
Status Cholesky<T>::update(const SparseMatrix<T>& w) {
  return apply<T>(Change::update, this->factored(), w);
}

template <Scalar T>
Status Cholesky<T>::downdate(const SparseMatrix<T>& w) {
  return apply<T>(Change::downdate, this->factored(), w);
}

template <Scalar T>
Status Cholesky<T>::update(Indices w_rows, std::span<const T> w_values) {
  return apply<T>(Change::update, this->factored(), w_rows, w_values);
}

template <Scalar T>
Status Cholesky<T>::downdate(Indices w_rows, std::span<const T> w_values) {
  return apply<T>(Change::downdate, this->factored(), w_rows, w_values);
}

template <Scalar T>
LltFactors<T> Cholesky<T>::export_llt() const {
  LdltFactors<T> factors = this->export_ldlt();
  for (T& pivot : factors.diagonal) pivot = std::sqrt(pivot);
  const std::span<T> values = factors.unit_lower.values();
  factors.unit_lower.pattern().for_each_entry(
      [&](auto /*row*/, auto column, auto entry) { values[entry] *= factors.diagonal[column]; });
  return {std::move(factors.permutation), std::move(factors.unit_lower)};
}

template class Cholesky<double>;
template class Cholesky<float>;

}  // namespace symplan
