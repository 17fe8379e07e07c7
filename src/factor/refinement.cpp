#include "src/factor/refinement.hpp"

#include <array>
#include <limits>
#include <string>

namespace symplan::factor {
namespace {

using symbolic::Offset;

// In units of epsilon: the backward error to aim for, and the most that rounding can excuse.
constexpr double kGoal = 2;
constexpr double kAcceptable = 32;

// Up to kRefinedColumns columns.
template <class T>
class Refiner {
 public:
  Refiner(const KeptMatrix<T>& matrix, MatrixView<const T> b, MatrixView<T> x, std::span<T> scratch)
      : matrix_(matrix),
        x_(x),
        b_(scratch.data(), b.rows(), b.columns()),
        r_(b_.data() + b.rows() * b.columns(), b.rows(), b.columns()),
        trial_(r_.data() + b.rows() * b.columns(), b.rows(), b.columns()) {
    for (Offset c = 0; c < b.columns(); ++c) {
      std::ranges::copy(b.column(c), b_.column(c).begin());
      std::ranges::copy(b.column(c), r_.column(c).begin());
    }
  }

  MatrixView<const T> b() const { return b_; }

  Refinement run(symbolic::Callback<MatrixView<T>> correct, const RefinementOptions& options) {
    constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
    goal_ = options.tolerance > 0 ? options.tolerance : kGoal * kEpsilon;
    acceptable_ = options.tolerance > 0 ? options.tolerance : kAcceptable * kEpsilon;
    row_goal_ = options.tolerance > 0 ? HUGE_VAL : acceptable_;
    Refinement result;
    for (;; ++result.steps) {
      correct(r_);
      bool goes_on = false;
      for (Offset c = 0; c < x_.columns(); ++c) {
        if (!is_done_[c]) is_done_[c] = result.steps == 0 ? !start(c) : !improve(c);
        goes_on |= !is_done_[c];
      }
      if (!goes_on || result.steps == options.max_steps) break;
      for (Offset c = 0; c < x_.columns(); ++c)
        if (is_done_[c]) std::ranges::fill(r_.column(c), 0);
    }
    result.backward_error = worst(&BackwardErrors::normwise);
    result.converged = result.backward_error <= acceptable_;
    return result;
  }

  bool has_settled_each_row() const { return worst(&BackwardErrors::rowwise) <= row_goal_; }

 private:
  double worst(double BackwardErrors::*kind) const {
    return std::ranges::max(std::span(errors_).first(x_.columns()), {}, kind).*kind;
  }

  // Takes r for x. Returns whether a correction may help.
  bool start(Offset c) {
    std::ranges::copy(r_.column(c), x_.column(c).begin());
    errors_[c] = matrix_.residual(&b_(0, c), &x_(0, c), &r_(0, c));
    return may_gain(errors_[c], {HUGE_VAL, HUGE_VAL});
  }

  // Takes the correction in r if it helps. Returns whether another may.
  bool improve(Offset c) {
    std::ranges::transform(x_.column(c), r_.column(c), trial_.column(c).begin(), std::plus());
    const BackwardErrors old = errors_[c];
    const BackwardErrors now = matrix_.residual(&b_(0, c), &trial_(0, c), &r_(0, c));
    // A norm that is down to rounding may rise a little in the step that mends a small row.
    const bool mends_row = old.rowwise > row_goal_ && now.rowwise < old.rowwise;
    if (!(now.normwise < old.normwise || (now.normwise <= acceptable_ && mends_row))) return false;
    std::ranges::copy(trial_.column(c), x_.column(c).begin());
    errors_[c] = now;
    return may_gain(now, old);
  }

  bool may_gain(BackwardErrors now, BackwardErrors old) const {
    return (now.normwise > goal_ && now.normwise < old.normwise / 2) ||
           (now.rowwise > row_goal_ && now.rowwise < old.rowwise / 2);
  }

  const KeptMatrix<T>& matrix_;
  MatrixView<T> x_, b_, r_, trial_;
  double goal_ = 0, acceptable_ = 0, row_goal_ = 0;
  std::array<BackwardErrors, kRefinedColumns> errors_{};
  std::array<bool, kRefinedColumns> is_done_{};
};

// Calls use(refiner, x) for each group of columns.
template <class T, class Use>
void for_each_group(const KeptMatrix<T>& matrix, MatrixView<const T> b, MatrixView<T> x,
                    std::span<T> scratch, Use use) {
  check_finite(b);
  for (Offset first = 0; first < b.columns() && b.rows() > 0; first += kRefinedColumns) {
    const Offset count = std::min(kRefinedColumns, b.columns() - first);
    const MatrixView<T> group(&x(0, first), x.rows(), count, x.stride());
    Refiner<T> refiner(matrix, {&b(0, first), b.rows(), count, b.stride()}, group, scratch);
    use(refiner, group);
  }
}

}  // namespace

void check_refinement(const RefinementOptions& options) {
  if (options.max_steps < 0)
    throw Error("max_steps is " + std::to_string(options.max_steps) + ", but must be 0 or more");
  if (!(options.tolerance >= 0))
    throw Error("tolerance is " + std::to_string(options.tolerance) + ", but must be 0 or more");
}

template <class T>
Refinement refine(const KeptMatrix<T>& matrix, symbolic::Callback<MatrixView<T>> correct,
                  MatrixView<const T> b, MatrixView<T> x, std::span<T> scratch,
                  const RefinementOptions& options) {
  Refinement worst;
  for_each_group(matrix, b, x, scratch, [&](Refiner<T>& refiner, MatrixView<T> /*x*/) {
    const Refinement group = refiner.run(correct, options);
    worst = {worst.converged && group.converged, std::max(worst.steps, group.steps),
             std::max(worst.backward_error, group.backward_error)};
  });
  return worst;
}

template <class T>
void refine_or(const KeptMatrix<T>& matrix, symbolic::Callback<MatrixView<T>> correct,
               symbolic::Callback<MatrixView<const T>, MatrixView<T>> fall_back,
               MatrixView<const T> b, MatrixView<T> x, std::span<T> scratch, Demand demand) {
  // Each step at least halves the error, so this limit is never what stops them.
  constexpr RefinementOptions kUntilStalled{.max_steps = std::numeric_limits<T>::digits};
  for_each_group(matrix, b, x, scratch, [&](Refiner<T>& refiner, MatrixView<T> group) {
    if (!refiner.run(correct, kUntilStalled).converged ||
        (demand == Demand::rowwise && !refiner.has_settled_each_row()))
      fall_back(refiner.b(), group);
  });
}

#define SYMPLAN_INSTANTIATE(T)                                                        \
  template Refinement refine(const KeptMatrix<T>&, symbolic::Callback<MatrixView<T>>, \
                             MatrixView<const T>, MatrixView<T>, std::span<T>,        \
                             const RefinementOptions&);                               \
  template void refine_or(const KeptMatrix<T>&, symbolic::Callback<MatrixView<T>>,    \
                          symbolic::Callback<MatrixView<const T>, MatrixView<T>>,     \
                          MatrixView<const T>, MatrixView<T>, std::span<T>, Demand);

SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan::factor
