#include <cmath>
#include <sstream>

#include <symplan/normal_equations.hpp>

#include "src/checks.hpp"
#include "src/normal/seminormal.hpp"
#include "src/outcome.hpp"

namespace symplan {
namespace {

using symbolic::Index;
using symbolic::kNone;

constexpr const char* kAdvice =
    "too ill-conditioned for the normal equations, which square the condition number: add damping, "
    "or use Qr";

template <class T>
bool is_usable(T weight) {
  return weight >= 0 && std::isfinite(weight);
}

}  // namespace

std::string LeastSquaresStatus::message() const {
  if (code() != StatusCode::rank_deficient) return Status::message();
  const std::string line = row() == kNone ? "column" : "row";
  return line + ' ' + std::to_string(std::max(row(), column()) + 1) +
         " depends, or nearly so, on other " + line + "s, so the matrix is rank deficient or " +
         kAdvice;
}

template <Scalar T>
class LeastSquares<T>::State {
 public:
  State(const NormalPlan& plan, const LeastSquaresOptions& options)
      : solver(plan, options.threads, options.tolerance) {
    if (!(options.tolerance >= 0)) throw Error("tolerance must be 0 or more");
  }

  LeastSquaresStatus factorize(std::span<const T> values, std::span<const T> weights, T damping) {
    check_size("values", std::ssize(values), pattern().entries());
    if (!is_usable(damping)) throw Error("the damping is negative or not finite");
    for (std::size_t row = 0; row < weights.size(); ++row)
      if (!is_usable(weights[row]))
        throw Error("weights[" + std::to_string(row) + "] is negative or not finite");

    const Status status = solver.factorize(values, weights, damping);
    if (status || status.code() == StatusCode::not_finite) return outcome.record(status);
    const Index line = status.column();
    if (solver.is_too_small(line))
      throw Error("the product underflows at " + place_name(line, line) +
                  ": scale A or the weights up");
    return outcome.record(Status(StatusCode::rank_deficient, solver.by_rows() ? line : kNone,
                                 solver.by_rows() ? kNone : line));
  }

  LeastSquaresFit solve(std::span<const T> b, std::span<T> x) const {
    outcome.require_factor();
    check_size("rows in b", std::ssize(b), pattern().rows());
    check_size("rows in x", std::ssize(x), pattern().columns());
    check_finite(one_column(b));
    const LeastSquaresFit fit = solver.solve(b, x);
    if (fit.error <= solver.tolerance()) return fit;
    std::ostringstream message;
    message << "refinement leaves x an error of about " << fit.error << ", above the tolerance "
            << solver.tolerance() << ", so the matrix is " << kAdvice;
    throw Error(message.str());
  }

  const Pattern& pattern() const { return solver.pattern(); }

  normal::Seminormal<T> solver;
  Outcome<LeastSquaresStatus> outcome;
};

template <Scalar T>
LeastSquares<T>::LeastSquares(const NormalPlan& plan, const LeastSquaresOptions& options)
    : state_(std::make_unique<State>(plan, options)) {}

template <Scalar T>
const NormalPlan& LeastSquares<T>::plan() const {
  return state_->solver.factor().normal_plan();
}

template <Scalar T>
LeastSquaresStatus LeastSquares<T>::factorize(std::span<const T> values, T damping) {
  state_->outcome.forget();
  return state_->factorize(values, {}, damping);
}

template <Scalar T>
LeastSquaresStatus LeastSquares<T>::factorize(std::span<const T> values, std::span<const T> weights,
                                              T damping) {
  state_->outcome.forget();
  check_size("weights", std::ssize(weights), state_->pattern().rows());
  return state_->factorize(values, weights, damping);
}

template <Scalar T>
LeastSquaresStatus LeastSquares<T>::factorize(const SparseMatrix<T>& a, T damping) {
  state_->outcome.forget();
  check_same_pattern(a.pattern(), state_->pattern());
  return factorize(a.values(), damping);
}

template <Scalar T>
LeastSquaresStatus LeastSquares<T>::factorize(const SparseMatrix<T>& a, std::span<const T> weights,
                                              T damping) {
  state_->outcome.forget();
  check_same_pattern(a.pattern(), state_->pattern());
  return factorize(a.values(), weights, damping);
}

template <Scalar T>
LeastSquaresFit LeastSquares<T>::solve(std::span<const T> b, std::span<T> x) const {
  return state_->solve(b, x);
}

template <Scalar T>
const Cholesky<T>& LeastSquares<T>::factor() const {
  state_->outcome.require_factor();
  return state_->solver.factor();
}

template class LeastSquares<double>;
template class LeastSquares<float>;

}  // namespace symplan
