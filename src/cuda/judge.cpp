#include "src/cuda/judge.hpp"

#include <cmath>
#include <limits>

#include <symplan/status_error.hpp>

#include "src/value_faults.hpp"

namespace symplan::cuda {

template <class T>
Judge<T>::Judge(const CholeskyPlan& plan, const std::optional<PivotRules>& rules,
                const numeric::SingularityTest<T>& singularity, const Queue& queue,
                const numeric::cuda::Factor<T>& factor, Index count)
    : plan_(plan),
      rules_(rules),
      singularity_(singularity),
      queue_(queue),
      factor_(factor),
      pivots_(queue, factor, plan.permutation()),
      systems_(count),
      test_workspace_(rules ? 0 : 2 * std::int64_t{plan.size()}) {
  // Its pages stay untouched until a matrix needs a closer look.
  host_values_.reserve(plan.pattern().entries());
}

template <class T>
std::span<const T> Judge<T>::on_host(MatrixView<const T> values) {
  host_values_.resize(values.rows());
  queue_.copy<T>(values, one_column<T>(host_values_));
  queue_.wait();
  return host_values_;
}

template <class T>
Status Judge<T>::verdict(Index system, MatrixView<const T> values) {
  const symbolic::Analysis& analysis = *plan_.analysis();
  const Findings findings = factor_.findings(system);
  systems_[system].is_known_regular = false;
  systems_[system].greatest_entry = findings.greatest_entry;
  systems_[system].changed_pivots = findings.replaced;

  Status status;
  if (findings.may_be_unsymmetric)
    status = find_not_symmetric<T>(analysis.pattern, analysis.mirrors, on_host(values));
  if (status)
    status = rules_ ? quasi_definite_verdict(system, findings, values)
                    : definite_verdict(system, findings);
  if (status) return status;
  // A value that is not finite always spoils a pivot or a comparison, so it is sought only now.
  const Status cause = find_not_finite<T>(analysis.pattern, {analysis.triangle}, on_host(values));
  return cause ? status : cause;
}

template <class T>
Status Judge<T>::definite_verdict(Index system, const Findings& findings) {
  const T limit = singularity_.loss_limit();
  if (findings.greatest_loss >= limit)
    return pivots_.of(system).first_fault([&](Index, T entry, T reciprocal) {
      return numeric::is_sound(entry, reciprocal, limit) ? StatusCode::ok
                                                         : numeric::pivot_fault(entry, reciprocal);
    });
  // The whole trace bounds that of any subtree.
  const numeric::PivotLosses<T> losses{
      .against_diagonal = findings.greatest_loss,
      .against_trace = findings.trace * findings.greatest_reciprocal};
  bool& has_succeeded = systems_[system].has_succeeded;
  if (has_succeeded && !singularity_.doubts(losses, plan_.size())) return {};
  const Status status = test_singularity(system);
  if (status) has_succeeded = true;
  return status;
}

// By the rules of factor::QuasiDefinite.
template <class T>
Status Judge<T>::quasi_definite_verdict(Index system, const Findings& findings,
                                        MatrixView<const T> values) {
  const T limit =
      rules_->replacement != 0 ? std::numeric_limits<T>::infinity() : singularity_.loss_limit();
  if (findings.greatest_loss >= limit)
    return pivots_.of(system).first_fault([&](Index unknown, T entry, T reciprocal) {
      const T oriented =
          rules_->signs.empty() ? std::abs(reciprocal) : rules_->signs[unknown] * reciprocal;
      return numeric::is_sound(entry, oriented, limit)
                 ? StatusCode::ok
                 : numeric::signed_pivot_fault(entry, oriented);
    });

  T largest = findings.greatest_entry;
  const auto has_grown = [&](T reciprocal) {
    return numeric::has_grown(largest, reciprocal, limit);
  };
  if (!has_grown(findings.least_reciprocal)) return {};
  const std::span<const T> entries = on_host(values);
  plan_.pattern().for_each_entry([&](Index row, Index column, Index entry) {
    if (symbolic::is_read(plan_.analysis()->triangle, row, column))
      largest = std::max(largest, std::abs(entries[entry]));
  });
  return pivots_.of(system).first_fault([&](Index, T /*entry*/, T reciprocal) {
    return has_grown(reciprocal) ? StatusCode::needs_pivoting : StatusCode::ok;
  });
}

template <class T>
Status Judge<T>::test_singularity(Index system) {
  bool& is_regular = systems_[system].is_known_regular;
  is_regular = is_regular || singularity_.noise() == 0 ||
               singularity_.margin(pivots_.of(system), test_workspace_) > 1;
  return is_regular ? Status() : singularity_.singular(pivots_);
}

// Without pivoting, L D L^T tests only its pivots.
template <class T>
void Judge<T>::require_regular(Index system) {
  if (rules_) return;
  if (const Status status = test_singularity(system); !status) throw StatusError(status);
}

template <class T>
void Judge<T>::check_solution(Index system, double largest_b, double largest_x) {
  if (std::isinf(largest_x)) throw_overflow();
  if (largest_b != 0 &&
      singularity_.doubts_growth(largest_x / largest_b * systems_[system].greatest_entry))
    require_regular(system);
}

template class Judge<double>;
template class Judge<float>;

}  // namespace symplan::cuda
