#include "src/iterative/approximation.hpp"

namespace symplan {

template <Scalar T>
Preconditioner<T>::Preconditioner(std::unique_ptr<iterative::Approximation<T>> approximation)
    : approximation_(std::move(approximation)) {}

template <Scalar T>
const Pattern& Preconditioner<T>::pattern() const {
  return approximation_->input.pattern();
}

template <Scalar T>
Status Preconditioner<T>::factorize(std::span<const T> values) {
  return approximation_->input.accept(values, [&] { return approximation_->factorize(values); });
}

template <Scalar T>
Status Preconditioner<T>::factorize(const SparseMatrix<T>& matrix) {
  return factorize(approximation_->input.values_of(matrix));
}

template <Scalar T>
void Preconditioner<T>::solve(std::span<const T> b, std::span<T> x) const {
  approximation_->input.require_values("factorize");
  check_right_hand_sides(one_column(b), one_column<const T>(x), size());
  approximation_->solve(b, x);
}

template class Preconditioner<double>;
template class Preconditioner<float>;

}  // namespace symplan
