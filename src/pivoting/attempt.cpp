#include "src/pivoting/attempt.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/pivoting/growth.hpp"

namespace symplan::pivoting {
namespace {

constexpr int kMostPlans = 24;
constexpr double kStrictestLimit = 4;
// About what a short column costs more in a front than on the tape, in cycles.
constexpr double kCyclesOffTape = 100;

}  // namespace

Recipe first_recipe(const std::shared_ptr<const symbolic::Analysis>& plan, int threads) {
  const symbolic::Supernodes& supernodes = plan->structure.supernodes;
  const auto on_tape = std::ranges::count(supernodes.nodes, true, &symbolic::Supernode::on_tape);
  if (kCyclesOffTape * static_cast<double>(on_tape) > supernodes.cost())
    return {.plan = {plan}, .pivots = false};
  return {{plan->in_fronts(threads)}};
}

template <class T>
Attempt<T>::Attempt(Recipe recipe, int threads)
    : recipe_(std::move(recipe)),
      threads_(threads),
      factor_(std::make_unique<numeric::Factor<T>>(recipe_.plan.analysis, threads)) {}

template <class T>
Attempt<T>::Attempt(const Attempt& other) : Attempt(other.recipe_, other.threads_) {
  if (other.factor_) factor_->copy_numbers(*other.factor_);
  raised_ = other.raised_;
}

template <class T>
void Attempt<T>::follow(Recipe recipe) {
  if (recipe.plan.analysis != recipe_.plan.analysis) factor_.reset();
  recipe_ = std::move(recipe);
}

template <class T>
bool Attempt<T>::factorize(std::span<const T> values, T shift, std::span<const T> scales,
                           const factor::Progress* progress) {
  constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
  if (!factor_) factor_ = std::make_unique<numeric::Factor<T>>(recipe_.plan.analysis, threads_);
  if (!recipe_.pivots) {
    raised_ = 0;
    const numeric::PivotPolicy<T> any_pivot{std::numeric_limits<T>::infinity(), {true, nullptr}};
    return factor_->factorize(values.data(), shift, any_pivot, progress) == kNone;
  }
  raised_ =
      factor_->factorize_with_pivoting(values.data(), shift, scales.data(),
                                       recipe_.perturbs ? std::sqrt(kEpsilon) : kEpsilon, progress);
  return true;
}

template <class T>
std::optional<Recipe> Remedies<T>::without_replanning(const Attempt<T>& last) const {
  if (!last.is_perturbed() || !delays_for_growth(last.numbers(), matrix_.scales(), limit_).empty())
    return {};
  return Recipe{last.recipe().plan, false};
}

template <class T>
std::optional<Recipe> Remedies<T>::after(const Attempt<T>& last) {
  const symbolic::PairedPlan& plan = last.recipe().plan;
  const auto find_delays = [&] {
    return plans_ == kMostPlans ? Array<symbolic::Delay>()
                                : delays_for_growth(last.numbers(), matrix_.scales(), limit_);
  };
  Array<symbolic::Delay> delays = find_delays();
  // Pivots that stay small, wherever they are moved, are small because A is ill-conditioned.
  const bool stay_small =
      last.raised_pivots() >= std::exchange(raised_before_, last.raised_pivots());
  if (last.is_perturbed() && (delays.empty() || stay_small)) return Recipe{plan, false};

  while (delays.empty() && limit_ > kStrictestLimit) {
    limit_ /= 2;
    delays = find_delays();
  }
  if (delays.empty()) return {};
  ++plans_;
  return Recipe{delayed(plan, delays, threads_), last.recipe().perturbs};
}

template class Attempt<double>;
template class Attempt<float>;
template class Remedies<double>;
template class Remedies<float>;

}  // namespace symplan::pivoting
