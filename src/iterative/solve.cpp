// The driver of all iterative methods. It alone computes true residuals, and judges by them.
#include <array>
#include <cstdio>

#include "src/iterative/conjugate_gradients.hpp"
#include "src/iterative/gmres.hpp"
#include "src/iterative/input.hpp"

namespace symplan {
namespace iterative {
namespace {

// A residual that has grown by this factor is taken to diverge.
constexpr double kDivergence = 1e10;

constexpr Fault kDiverges{IterativeCode::diverged, "the iteration diverges"};
constexpr Fault kOutOfIterations{IterativeCode::not_converged, "max_iterations was reached"};
constexpr Fault kStalls{IterativeCode::not_converged, "the residual has stopped falling"};

void check_options(const IterativeOptions& options) {
  check_threads(options.threads);
  check_at_least("tolerance", options.tolerance, 0);
  check_at_least("max_iterations", static_cast<double>(options.max_iterations), 0);
  check_at_least("restart", options.restart, 1);
}

template <class T>
void check_vectors(std::span<const T> b, std::span<const T> x) {
  if (std::ssize(b) > kMaxIndex)
    throw Error("too large: b has " + std::to_string(b.size()) + " rows");
  check_right_hand_sides(one_column(b), one_column(x), std::ssize(b));
  check_finite(one_column(b));
  if (all_finite(x)) return;
  const auto fault = std::find_if(x.begin(), x.end(), [](T v) { return !std::isfinite(v); });
  throw Error("the first guess is not finite at " + place_name(fault - x.begin(), 0));
}

template <class T>
class Driver {
 public:
  Driver(Cycle<T>& cycle, std::span<const T> b, double b_norm, std::span<const T> guess)
      : cycle_(cycle),
        b_(b.data()),
        b_norm_(b_norm),
        x_(b.size(), numeric::Contents::any),
        r_(b.size()),
        d_(b.size()) {
    std::copy(guess.begin(), guess.end(), x_.data());
    // A callable is always asked, in case it gives what is not finite.
    if (cycle.a.product() != nullptr && std::ranges::all_of(guess, [](T v) { return v == 0; })) {
      std::copy(b.begin(), b.end(), r_.data());
      norm_ = first_norm_ = b_norm;
    } else {
      norm_ = first_norm_ = find_residual(x_.data());
    }
    if (!std::isfinite(norm_)) {
      cycle_.fault = kNotFinite;
      norm_ = HUGE_VAL;
    }
  }

  /// Runs cycles, each of which should lower the residual.
  template <class Krylov>
  void run_krylov() {
    if (is_over()) return;
    Krylov method(cycle_);
    while (!is_over()) {
      const double before = norm_;
      improve([&](T* r, T* d) {
        std::fill_n(d, d_.size(), 0);
        method.correct(r, d);
      });
      if (!cycle_.fault && norm_ >= before && has_iterations_left()) cycle_.fault = kStalls;
    }
  }

  void run_stationary() {
    while (!is_over()) {
      improve([&](T* r, T* d) { cycle_.apply(cycle_.preconditioner, r, d); });
      if (cycle_.fault) return;
      cycle_.count_iteration(relative_residual());
      if (norm_ / kDivergence > first_norm_) cycle_.fault = kDiverges;
    }
  }

  IterativeResult finish(std::span<T> x) const {
    std::copy_n(x_.data(), x.size(), x.begin());
    Fault fault = cycle_.fault ? cycle_.fault : kOutOfIterations;
    if (has_converged()) fault = {IterativeCode::converged, ""};
    return {fault.code, cycle_.iterations, relative_residual(), fault.cause};
  }

 private:
  using Limits = std::numeric_limits<T>;

  double relative_residual() const { return norm_ / b_norm_; }
  bool has_converged() const { return relative_residual() <= cycle_.options.tolerance; }
  bool has_iterations_left() const { return cycle_.iterations < cycle_.options.max_iterations; }
  bool is_over() const { return has_converged() || cycle_.fault || !has_iterations_left(); }

  // Sets r = b - A x, and returns its norm.
  double find_residual(const T* x) {
    T* const r = r_.data();
    cycle_.apply(cycle_.a, x, r);
    return cycle_.space.norm(r, cycle_.space.add_scaled(b_, -1, r, r, r));
  }

  // One cycle. A power of two scales without rounding. x moves only if all stays finite.
  template <class Correct>
  void improve(const Correct& correct) {
    const double scale = std::ldexp(
        1.0, std::clamp(std::ilogb(norm_), Limits::min_exponent, Limits::max_exponent - 4));
    cycle_.space.scale(1 / scale, r_.data(), r_.data());
    cycle_.first_norm = norm_ / scale;
    cycle_.unit = scale / b_norm_;
    // Past a fall by epsilon, a method's own estimate says nothing of the true residual.
    cycle_.goal =
        std::max(cycle_.options.tolerance / cycle_.unit, Limits::epsilon() * cycle_.first_norm);
    T* const d = d_.data();
    try {
      correct(r_.data(), d);
    } catch (const NotFinite&) {
      cycle_.fault = kNotFinite;
      return;
    }

    cycle_.space.add_scaled(x_.data(), scale, d, d, d);
    const double norm = all_finite<T>(d_.span()) ? find_residual(d) : HUGE_VAL;
    if (std::isfinite(norm)) {
      std::swap(x_, d_);
      norm_ = norm;
    } else if (!cycle_.fault) {
      cycle_.fault = norm_ > first_norm_ ? kDiverges : kNotFinite;
    }
  }

  Cycle<T>& cycle_;
  const T* b_;
  double b_norm_;
  numeric::Buffer<T> x_, r_, d_;
  double first_norm_, norm_;  // of the true residual
};

}  // namespace

template <Scalar T>
IterativeResult solve(Method method, const LinearMap<T>& a, const LinearMap<T>& preconditioner,
                      std::span<const T> b, std::span<T> x, const IterativeOptions& options) {
  check_options(options);
  if (a.product() != nullptr) check_size("rows in b", std::ssize(b), a.product()->size());
  check_vectors<T>(b, x);

  Cycle<T> cycle{a, preconditioner, options, {symbolic::count_of(b), options.threads}};
  const double b_norm = cycle.space.norm(b.data(), cycle.space.dot(b.data(), b.data()));
  if (!std::isfinite(b_norm)) throw Error("b is too large: its norm overflows");
  if (b_norm == 0) {
    std::fill(x.begin(), x.end(), 0);
    return {};
  }

  Driver<T> driver(cycle, b, b_norm, x);
  switch (method) {
    case Method::conjugate_gradients: driver.template run_krylov<ConjugateGradients<T>>(); break;
    case Method::gmres: driver.template run_krylov<Gmres<T>>(); break;
    case Method::jacobi: driver.run_stationary(); break;
  }
  return driver.finish(x);
}

template IterativeResult solve(Method, const LinearMap<double>&, const LinearMap<double>&,
                               std::span<const double>, std::span<double>, const IterativeOptions&);
template IterativeResult solve(Method, const LinearMap<float>&, const LinearMap<float>&,
                               std::span<const float>, std::span<float>, const IterativeOptions&);

}  // namespace iterative

template <Scalar T>
void LinearMap<T>::apply(std::span<const T> in, std::span<T> out) const {
  if (product_ != nullptr)
    product_->multiply(in, out);
  else if (apply_)
    apply_(in, out);
  else
    std::copy(in.begin(), in.end(), out.begin());
}

template class LinearMap<double>;
template class LinearMap<float>;

std::string IterativeResult::message() const {
  std::array<char, 32> residual{};
  std::snprintf(residual.data(), residual.size(), "%.2e", relative_residual);
  const std::string figures = " after " + std::to_string(iterations) +
                              (iterations == 1 ? " iteration" : " iterations") +
                              ", at a relative residual of " + residual.data();
  return *this ? "converged" + figures : "not converged" + figures + ": " + cause;
}

}  // namespace symplan
