#include "src/pivoting/probe.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <symplan/status_error.hpp>

#include "src/vector_sizes.hpp"

namespace symplan::pivoting {
namespace {

using symbolic::Index;

// The chance that the probe's share of a given vector is under this is about this.
constexpr double kUnlikely = 1e-5;
// The most steps, unless the matrix is to blame for more or no better factor can be had.
constexpr int kQuickSteps = 4;
// In units of epsilon.
constexpr double kStableError = 512;

double probe_entry(std::size_t index) { return 0.25 + numeric::scattered(index); }

}  // namespace

template <class T>
Probe<T>::Probe(const factor::KeptMatrix<T>& matrix, const numeric::Factor<T>& factor,
                std::span<T> scratch)
    : matrix_(matrix),
      factor_(factor),
      scales_(matrix.scales()),
      r_(scratch.first(scales_.size())),
      first_x_(scratch.subspan(scales_.size(), scales_.size())),
      x_(scratch.subspan(2 * scales_.size(), scales_.size())),
      workspace_(scratch.subspan(3 * scales_.size())) {}

template <class T>
double Probe<T>::size_of_side(std::span<const T> b) const {
  return std::sqrt(sum_of_squares(b.size(), [&](auto i) { return double{b[i]} * scales_[i]; }));
}

template <class T>
double Probe<T>::size_of_solution(std::span<const T> x) const {
  return std::sqrt(sum_of_squares(x.size(), [&](auto i) { return double{x[i]} / scales_[i]; }));
}

template <class T>
Index Probe<T>::largest_in(std::span<const T> x) const {
  std::size_t largest = 0;
  for (std::size_t i = 1; i < x.size(); ++i)
    if (!(std::abs(x[i]) / scales_[i] <= std::abs(x[largest]) / scales_[largest])) largest = i;
  return static_cast<Index>(largest);
}

// The residuals of refinement are r <- (I - A F^-1) r. If they die out, no matrix between F and A
// is singular. If A is, they keep their share of its null vector, whatever F hides.
template <class T>
Verdict Probe<T>::verdict(Demands demands) {
  using Kind = Verdict::Kind;
  const double goal = demands.is_wary ? kUnlikely * kUnlikely : kUnlikely;
  for (std::size_t i = 0; i < r_.size(); ++i) r_[i] = static_cast<T>(probe_entry(i)) / scales_[i];
  const double first_size = std::sqrt(std::max(1.0, static_cast<double>(r_.size())));
  double size = r_.empty() ? 0 : first_size, growth = 0;
  bool is_stable = false;
  for (int step = 1; size > goal; ++step) {
    const std::span<T> x = step == 1 ? first_x_ : x_;
    if (!solve(x)) return {Kind::unproven, false, largest_in(x)};
    matrix_.subtract_product(r_.data(), x.data(), r_.data());
    const double before = std::exchange(size, size_of_side(r_));
    if (step == 1) {
      growth = size_of_solution(x);
      is_stable =
          size <= kStableError * std::numeric_limits<T>::epsilon() * matrix_.scaled_norm() * growth;
    }
    const bool is_too_slow =
        step == kQuickSteps && size > goal && !is_stable && !demands.is_patient;
    if (size <= before / 2 && !is_too_slow) continue;
    const bool is_null = refines_to_null_vector(x, step == 1 ? x_ : first_x_, demands.noise);
    return {is_null ? Kind::singular : Kind::unproven, is_stable, largest_in(x)};
  }
  if (growth * demands.noise > goal && has_eigenvalue_under(demands.noise, first_x_))
    return {Kind::singular, is_stable, largest_in(x_)};
  return {Kind::regular, is_stable, symbolic::kNone, growth / first_size};
}

// A second step of inverse iteration, for an F that is known to stand for A.
template <class T>
bool Probe<T>::has_eigenvalue_under(double noise, std::span<const T> start) {
  const double size = size_of_solution(start);
  for (std::size_t i = 0; i < r_.size(); ++i)
    r_[i] = static_cast<T>(start[i] / scales_[i] / size / scales_[i]);
  return !solve(x_) || size_of_solution(x_) * noise >= 1;
}

template <class T>
double Probe<T>::least_side(MatrixView<const T> b) const {
  double least = HUGE_VAL;
  for (symbolic::Offset c = 0; c < b.columns(); ++c)
    if (const double size = size_of_side(b.column(c)); size > 0) least = std::min(least, size);
  return least;
}

template <class T>
void Probe<T>::require_regular(double side, MatrixView<const T> x, double noise) {
  for (symbolic::Offset c = 0; c < x.columns(); ++c) {
    const double size = size_of_solution(x.column(c));
    if (std::isfinite(size) && size * noise > kUnlikely * side &&
        has_eigenvalue_under(noise, x.column(c)))
      throw StatusError({StatusCode::singular, largest_in(x_), largest_in(x_)});
  }
}

// Refinement on A y = 0 removes all of y but its null vector.
template <class T>
bool Probe<T>::refines_to_null_vector(std::span<T> y, std::span<T> correction, double noise) {
  for (double before = HUGE_VAL;;) {
    const double size = size_of_solution(y);
    if (!(size > 0 && std::isfinite(size))) return false;
    for (T& entry : y) entry = static_cast<T>(entry / size);
    std::ranges::fill(r_, 0);
    matrix_.subtract_product(r_.data(), y.data(), r_.data());
    const double rest = size_of_side(r_);
    if (rest < noise * std::max(1.0, matrix_.scaled_norm() / 4)) return true;
    if (!(rest < std::exchange(before, rest) / 4) || !solve(correction)) return false;
    for (std::size_t i = 0; i < y.size(); ++i) y[i] += correction[i];
  }
}

template <class T>
double Probe<T>::factor_error() {
  const auto order = factor_.pivot_order();
  for (std::size_t k = 0; k < order.size(); ++k)
    x_[k] = first_x_[order[k]] = static_cast<T>(2 * numeric::scattered(k) - 1) * scales_[order[k]];
  factor_.multiply(true, x_.data(), workspace_);
  factor_.multiply_by_d(false, x_.data());
  factor_.multiply(false, x_.data(), workspace_);
  for (std::size_t k = 0; k < order.size(); ++k) r_[order[k]] = x_[k];
  matrix_.subtract_product(r_.data(), first_x_.data(), r_.data());

  double error = 0;
  for (std::size_t i = 0; i < r_.size(); ++i) {
    if (!std::isfinite(r_[i])) return HUGE_VAL;
    error = std::max(error, std::abs(r_[i]) * scales_[i] / matrix_.scaled_norm());
  }
  return error;
}

template class Probe<double>;
template class Probe<float>;

}  // namespace symplan::pivoting
