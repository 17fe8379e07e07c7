// One try at a factor with pivoting, and what to try next if it is not good enough.
#pragma once

#include <optional>

#include "src/factor/method.hpp"
#include "src/pivoting/matching.hpp"
#include "symbolic/pivoting/fronts.hpp"

namespace symplan::pivoting {

struct Recipe {
  symbolic::PairedPlan plan;
  /// Whether small pivots are raised to the root of epsilon, which keeps L from growing without
  /// bound, or only to epsilon, which changes nothing that matters.
  bool perturbs = true;
  /// If not, the plan is the caller's own, with its tape.
  bool pivots = true;
};

/// A plan's fronts are slow where its tape would do most of the work, so there the first try takes
/// the pivots in order.
Recipe first_recipe(const std::shared_ptr<const symbolic::Analysis>& plan, int threads);

template <class T>
class Attempt {
 public:
  Attempt(Recipe recipe, int threads);
  Attempt(const Attempt& other);
  Attempt& operator=(const Attempt&) = delete;

  /// The next factorization will follow this recipe.
  void follow(Recipe recipe);
  /// Fails only if the recipe does not pivot, and then leaves no factor.
  bool factorize(std::span<const T> values, T shift, std::span<const T> scales,
                 const factor::Progress* progress = nullptr);

  const Recipe& recipe() const { return recipe_; }
  const numeric::Factor<T>& numbers() const { return *factor_; }
  Index raised_pivots() const { return raised_; }
  bool is_perturbed() const { return recipe_.perturbs && raised_ > 0; }
  /// Whether the factor may be further from A than rounding explains, whatever its plan.
  bool is_rough() const { return is_perturbed() || !recipe_.pivots; }

 private:
  Recipe recipe_;
  int threads_;
  std::unique_ptr<numeric::Factor<T>> factor_;  // null from a change of plan to the factorization
  Index raised_ = 0;
};

/// A search for a stable factor, by ever stricter limits on growth.
template <class T>
class Remedies {
 public:
  Remedies(const factor::KeptMatrix<T>& matrix, int threads) : matrix_(matrix), threads_(threads) {}

  /// The same plan with no perturbation, if the pivots that were raised did not need it.
  std::optional<Recipe> without_replanning(const Attempt<T>& last) const;
  /// Nothing, once there is no more to try.
  std::optional<Recipe> after(const Attempt<T>& last);

 private:
  static constexpr double kFirstLimit = 100;

  const factor::KeptMatrix<T>& matrix_;
  int threads_;
  int plans_ = 0;
  double limit_ = kFirstLimit;
  Index raised_before_ = kMaxIndex;
};

extern template class Attempt<double>;
extern template class Attempt<float>;
extern template class Remedies<double>;
extern template class Remedies<float>;

}  // namespace symplan::pivoting
