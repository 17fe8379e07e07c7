#include "src/factor/method.hpp"

#include <cmath>
#include <numbers>

#include <symplan/status_error.hpp>

#include "src/checks.hpp"
#include "src/factor/norm_estimate.hpp"

namespace symplan::factor {

template <class T>
Inertia inertia_of(const numeric::Factor<T>& factor) {
  Index negative = 0;
  factor.for_each_block_of_d([&](Index, T reciprocal) { negative += reciprocal < 0; },
                             [&](Index, numeric::TwoByTwo<T>) { ++negative; });
  return {factor.size() - negative, negative};
}

template <class T>
void Method<T>::require_regular() const {
  if (const Status status = test_singularity(); !status) throw StatusError(status);
}

// One logarithm in all, of a product whose exponent is kept apart. It is subtracted from 0, as -0
// would look odd.
template <class T>
double Method<T>::log_determinant() const {
  constexpr double kRoom = 0x1p500;
  double product = 1;
  Offset exponent = 0;
  const auto fraction = [&](double value) {
    if (value < kRoom && value > 1 / kRoom) return value;
    int power = 0;
    value = std::frexp(value, &power);
    exponent += power;
    return value;
  };
  const auto include = [&](Index /*column*/, T reciprocal) {
    product = fraction(product * fraction(std::abs(reciprocal)));
  };
  numbers().for_each_block_of_d(include, [&](Index column, numeric::TwoByTwo<T> inverse) {
    include(column, inverse.coupling);
    include(column, inverse.coupling * inverse.relative_determinant());
  });
  return 0 - std::log(product) - static_cast<double>(exponent) * std::numbers::ln2;
}

template <class T>
double Method<T>::norm() const {
  const numeric::Factor<T>& factor = numbers();
  const std::size_t n = factor.size();
  double estimate = 0;
  with_scratch({}, n + factor.product_workspace_size(), [&](std::span<T> scratch) {
    estimate = estimate_norm(scratch.first(n), [&](std::span<T> x) {
      factor.multiply(true, x.data(), scratch.subspan(n));
      factor.multiply_by_d(false, x.data());
      factor.multiply(false, x.data(), scratch.subspan(n));
    });
  });
  return estimate;
}

template <class T>
void require_solved(numeric::SolveOutcome outcome, MatrixView<const T> b) {
  if (outcome.kind == numeric::SolveOutcome::Kind::b_not_finite) check_finite(b);
  if (!outcome.solved()) throw_overflow();
}

template Inertia inertia_of(const numeric::Factor<double>&);
template Inertia inertia_of(const numeric::Factor<float>&);
template class Method<double>;
template class Method<float>;
template void require_solved(numeric::SolveOutcome, MatrixView<const double>);
template void require_solved(numeric::SolveOutcome, MatrixView<const float>);

}  // namespace symplan::factor
