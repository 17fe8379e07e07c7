#include "src/normal/seminormal.hpp"

#include <cmath>

#include "numeric/factor.hpp"
#include "src/vector_sizes.hpp"

namespace symplan::normal {
namespace {

// A step must leave at most this share of the error.
constexpr double kSlowestContraction = 0.25;
constexpr int kMostSteps = 40;
constexpr double kRounding = 8 * std::numeric_limits<double>::epsilon();
// Products with B^T are compensated if their rounding could cost this share of the tolerance.
constexpr double kNegligibleShare = 0.01;
// The chance that a scattered vector's share of a given direction is under this is about this.
constexpr double kUnlikelyShare = 1e-3;

}  // namespace

template <class T>
Seminormal<T>::Seminormal(const NormalPlan& plan, int threads, double tolerance)
    : factor_(plan, {.threads = threads}),
      matrix_(plan.pattern()),
      by_rows_(plan.product() == Product::AAt),
      tolerance_(tolerance == 0 ? std::sqrt(kEpsilon) : tolerance),
      scales_(plan.cholesky().size()),
      inverse_scales_(scales_.size()) {}

template <class T>
Status Seminormal<T>::factorize(std::span<const T> values, std::span<const T> weights, T damping) {
  matrix_.set(values, weights);
  damping_ = damping;
  const Status status = factor_.factorize(matrix_.values(), damping);
  return status ? test_factor() : status;
}

template <class T>
LeastSquaresFit Seminormal<T>::solve(std::span<const T> b, std::span<T> x) const {
  auto loan = scratch_.borrow();
  Vectors& vectors = loan->vectors(*this);
  const double unit = take_right_side(b, vectors.b);
  LeastSquaresFit fit = refine(vectors);
  fit.residual_norm *= unit;
  for (double& x_j : vectors.x) x_j *= unit;
  if (!std::ranges::all_of(vectors.x,
                           [](double x_j) { return std::isfinite(static_cast<T>(x_j)); }))
    throw_overflow();
  if (fit.error <= tolerance_) std::ranges::copy(vectors.x, x.begin());
  return fit;
}

template <class T>
bool Seminormal<T>::is_too_small(Index line) const {
  T largest = std::sqrt(static_cast<T>(damping_));
  pattern().for_each_entry([&](Index row, Index column, Index entry) {
    if ((by_rows_ ? row : column) == line)
      largest = std::max(largest, std::abs(matrix_.values()[entry]));
  });
  return largest > 0 && largest * largest < std::numeric_limits<T>::min() / kEpsilon;
}

// Overwrites v with M^-1 v. It is scaled to suit a float, whatever the size of a residual.
template <class T>
void Seminormal<T>::solve_product(std::span<double> v, std::span<T> rounded) const {
  const double unit =
      unit_near(largest_of(v.size(), [&](std::size_t j) { return v[j] * inverse_scales_[j]; }));
  std::ranges::transform(v, rounded.begin(), [to = 1 / unit](double v_j) { return v_j * to; });
  factor_.solve(rounded, rounded);
  std::ranges::transform(rounded, v.begin(), [&](double v_j) { return v_j * unit; });
}

// Rounding can give the product of a rank-deficient B an eigenvalue that passes for a true one.
// Inverse iteration finds the factor's weakest direction z, where B itself must agree with it.
template <class T>
Status Seminormal<T>::test_factor() {
  const numeric::Factor<T>& numbers = factor_.numbers();
  numbers.for_each_pivot([&](Index j, double entry, T /*reciprocal*/) {
    inverse_scales_[j] = 1 / (scales_[j] = std::sqrt(entry));
  });
  if (scales_.empty()) return {};
  auto loan = scratch_.borrow();
  Vectors& v = loan->vectors(*this);
  const std::span<double> image = by_rows_ ? v.x : v.residual;
  const std::span<double> u = by_rows_ ? v.y : v.x;
  const std::span<double> z = by_rows_ ? v.residual : v.step;
  const auto scaled_square = [&] {
    return sum_of_squares(z.size(), [&](auto j) { return z[j] * scales_[j]; });
  };

  try {
    for (Index j = 0; j < std::ssize(z); ++j) z[j] = (numeric::scattered(j) - 0.4) * scales_[j];
    solve_product(z, v.rounded);
    // An eigenvalue that rounding could have made would pass this with a chance of about 10^-12.
    least_eigenvalue_ = kUnlikelyShare / std::max(1.0, std::sqrt(scaled_square()));
    if (kNegligibleShare * least_eigenvalue_ > std::sqrt(kEpsilon)) return {};
    for (Index j = 0; j < std::ssize(z); ++j) z[j] = u[j] = z[j] * scales_[j] * scales_[j];
    solve_product(z, v.rounded);
  } catch (const Error&) {
    return numeric::SingularityTest<T>::singular(numbers);
  }
  std::ranges::fill(image, 0);
  if (by_rows_)
    matrix_.add_transposed_product(z, image, v.spare);
  else
    matrix_.subtract_product(image, z, v.spare, image);
  const double in_matrix =
      std::pow(std::hypot(two_norm(image), std::sqrt(damping_) * two_norm(z)), 2);
  const double in_factor = fold(z.size(), std::plus(), [&](auto j) { return z[j] * u[j]; });
  least_eigenvalue_ = in_matrix / scaled_square();
  if (std::abs(in_matrix / in_factor - 1) < kSlowestContraction) return {};
  return numeric::SingularityTest<T>::singular(numbers);
}

// Writes W^1/2 b over a unit near its size, so that B^T b cannot underflow. Returns the unit.
template <class T>
double Seminormal<T>::take_right_side(std::span<const T> b, std::span<double> scaled) const {
  std::ranges::transform(b, matrix_.roots(), scaled.begin(), std::multiplies<double>());
  const double unit = unit_of(scaled);
  for (const double scale = 1 / unit; double& b_i : scaled) b_i *= scale;
  return unit;
}

// Adds B^T residual to the step. The sums cancel, and x feels their rounding errors times the
// square of the condition number, in a way that later steps may repeat and so not show.
template <class T>
void Seminormal<T>::add_to_step(Vectors& v) const {
  if (std::numeric_limits<double>::epsilon() < kNegligibleShare * tolerance_ * least_eigenvalue_)
    matrix_.add_transposed_product(v.residual, v.step, v.spare);
  else
    matrix_.add_compensated_transposed_product(v.residual, v.step, v.rest);
}

// The step to the next x, from the residual, which it uses up if the product is B B^T.
template <class T>
void Seminormal<T>::find_step(Vectors& v) const {
  if (by_rows_) {
    for (std::size_t i = 0; i < v.y.size(); ++i) v.residual[i] -= damping_ * v.y[i];
    solve_product(v.residual, v.rounded);
    std::ranges::transform(v.y, v.residual, v.y.begin(), std::plus());
    std::ranges::fill(v.step, 0);
    add_to_step(v);
  } else {
    std::ranges::transform(v.x, v.step.begin(), [&](double x_j) { return -damping_ * x_j; });
    add_to_step(v);
    solve_product(v.step, v.rounded);
  }
}

// In the maximum norm, with B's columns scaled to one length unless x is to be the shortest.
template <class T>
double Seminormal<T>::size_of(std::span<const double> x) const {
  return largest_of(x.size(), [&](std::size_t j) { return by_rows_ ? x[j] : x[j] * scales_[j]; });
}

// The size that b alone suggests for x, which is all there is to compare with if x is near 0.
template <class T>
double Seminormal<T>::size_from(std::span<const double> b) const {
  return largest_of(b.size(),
                    [&](std::size_t i) { return by_rows_ ? b[i] * inverse_scales_[i] : b[i]; });
}

// Goes on while the steps halve, and the next would not be lost in rounding.
template <class T>
LeastSquaresFit Seminormal<T>::refine(Vectors& v) const {
  std::ranges::fill(v.x, 0);
  if (by_rows_) std::ranges::fill(v.y, 0);
  std::ranges::copy(v.b, v.residual.begin());
  const double least_size = size_from(v.b);
  LeastSquaresFit fit;
  for (double last = HUGE_VAL;; ++fit.steps) {
    find_step(v);
    std::ranges::transform(v.x, v.step, v.x.begin(), std::plus());
    const double step = size_of(v.step);
    fit.error = step == 0 ? 0 : step / std::max(size_of(v.x), least_size);
    // A last step that is down to rounding changes the residual no more than rounding does.
    if (!by_rows_ && fit.steps > 0 && fit.error <= std::min(kRounding, tolerance_)) break;
    matrix_.subtract_product(v.b, v.x, v.spare, v.residual);
    const double contraction = std::max(step / last, kEpsilon / least_eigenvalue_);
    const bool is_settled = fit.error <= tolerance_ && fit.error * contraction <= kEpsilon;
    if (step == 0 || (fit.steps > 0 && is_settled)) break;
    if (!(step < last / 2) || fit.steps == kMostSteps) break;
    last = step;
  }
  fit.residual_norm = two_norm(v.residual);
  return fit;
}

template class Seminormal<double>;
template class Seminormal<float>;

}  // namespace symplan::normal
