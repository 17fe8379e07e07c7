#include "src/factor/quasi_definite.hpp"

#include <cmath>

#include "src/factor/pivot_rules.hpp"

namespace symplan::factor {
namespace {

template <class T>
symbolic::Array<T> signs_of_pivots(const CholeskyPlan& plan, const LdltOptions& options) {
  const PivotRules rules = checked_rules<T>(options, plan.size());
  symbolic::Array<T> signs;
  if (rules.signs.empty()) return signs;
  for (const Index unknown : plan.analysis()->solve_maps.unknowns)
    signs.push_back(rules.signs[unknown]);
  signs.resize(signs.size() + symbolic::kMostLanes, 1);
  return signs;
}

}  // namespace

template <class T>
QuasiDefinite<T>::QuasiDefinite(const CholeskyPlan& plan, const LdltOptions& options)
    : plan_(plan),
      options_(options),
      signs_(signs_of_pivots<T>(plan, options)),
      policy_{.loss_limit = numeric::SingularityTest<T>(options.singular_threshold).loss_limit(),
              .signs = {true, signs_.empty() ? nullptr : signs_.data()},
              .signed_shift = static_cast<T>(options.signed_shift),
              .threshold = static_cast<T>(options.pivot_threshold),
              .replacement = static_cast<T>(options.pivot_replacement)},
      factor_(plan.analysis(), options.threads) {
  if (options.pivot_replacement == 0) return;
  policy_.replaced = &replaced_;
  policy_.loss_limit = std::numeric_limits<T>::infinity();
}

template <class T>
std::unique_ptr<Method<T>> QuasiDefinite<T>::clone() const {
  auto copy = std::make_unique<QuasiDefinite>(plan_, options_);
  copy->factor_.copy_numbers(factor_);
  copy->replaced_ = changed_pivots();
  return copy;
}

template <class T>
Status QuasiDefinite<T>::factorize(std::span<const T> values, T shift) {
  replaced_.store(0, std::memory_order_relaxed);
  Index failed = factor_.factorize(values.data(), shift, policy_,
                                   options_.progress ? &options_.progress : nullptr);
  if (failed == kNone) failed = first_grown_pivot(values);
  return failed == kNone ? Status() : fault_of_pivot(plan_.permutation()[failed]);
}

template <class T>
Index QuasiDefinite<T>::first_grown_pivot(std::span<const T> values) const {
  T largest = factor_.losses().greatest_entry;
  const auto has_grown = [&](T reciprocal) {
    return numeric::has_grown(largest, reciprocal, policy_.loss_limit);
  };
  if (!has_grown(factor_.losses().least_reciprocal)) return kNone;
  plan_.pattern().for_each_entry([&](Index row, Index column, Index entry) {
    if (symbolic::is_read(plan_.analysis()->triangle, row, column))
      largest = std::max(largest, std::abs(values[entry]));
  });
  const Index eliminated = factor_.size() - factor_.analysis().tree.kept;
  Index first = eliminated;
  factor_.for_each_column([&](Index column, T /*entry*/, T reciprocal) {
    if (has_grown(reciprocal)) first = std::min(first, column);
  });
  return first < eliminated ? first : kNone;
}

template <class T>
Status QuasiDefinite<T>::fault_of_pivot(Index failed) const {
  StatusCode code = StatusCode::needs_pivoting;
  factor_.for_each_pivot([&](Index unknown, T entry, T reciprocal) {
    if (unknown != failed) return;
    const T oriented = signs_.empty() ? std::abs(reciprocal) : options_.signs[unknown] * reciprocal;
    code = numeric::signed_pivot_fault(entry, oriented);
  });
  return {code, failed, failed};
}

template <class T>
void QuasiDefinite<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                             const char* reached) const {
  this->with_scratch(workspace, workspace_size(b.columns()), [&](std::span<T> scratch) {
    require_solved(factor_.solve(b, x, scratch, reached), b);
  });
}

template class QuasiDefinite<double>;
template class QuasiDefinite<float>;

}  // namespace symplan::factor
