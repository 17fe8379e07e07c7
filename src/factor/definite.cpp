#include "src/factor/definite.hpp"

#include <cmath>

#include "src/checks.hpp"

namespace symplan::factor {

template <class T>
Definite<T>::Definite(const CholeskyPlan& plan, const CholeskyOptions& options)
    : plan_(plan),
      options_(options),
      singularity_(options.singular_threshold),
      factor_(plan.analysis(), options.threads) {
  this->reserve_scratch(factor_.test_workspace_size());
}

template <class T>
std::unique_ptr<Method<T>> Definite<T>::clone() const {
  auto copy = std::make_unique<Definite>(plan_, options_);
  copy->factor_.copy_numbers(factor_);
  copy->history_ = history_;
  return copy;
}

template <class T>
Status Definite<T>::factorize(std::span<const T> values, T shift) {
  known_regular_ = false;
  history_.clear();
  const Index failed = factor_.factorize(values.data(), shift, {singularity_.loss_limit()},
                                         options_.progress ? &options_.progress : nullptr);
  if (failed != kNone) return fault_of_pivot(plan_.permutation()[failed]);
  // Beside the analysis, testing the first factor costs next to nothing. A Schur complement is used
  // without a solve, whose growth would give a singular matrix away.
  const bool must_test = !has_succeeded_ || factor_.analysis().tree.kept > 0;
  if (!must_test && !singularity_.doubts(factor_.losses(), factor_.size())) return {};
  const Status status = test_singularity();
  if (status) has_succeeded_ = true;
  return status;
}

template <class T>
Status Definite<T>::test_singularity() const {
  if (known_regular_ || factor_.analysis().tree.kept == factor_.size()) return {};
  double margin = 0;
  this->with_scratch({}, factor_.test_workspace_size(), [&](std::span<T> workspace) {
    margin = singularity_.after(history_.vectors).margin(factor_, workspace);
  });
  known_regular_ = margin > 1;
  return margin > 1 ? Status() : singularity_.singular(factor_);
}

template <class T>
Status Definite<T>::fault_of_pivot(Index failed) const {
  StatusCode code = StatusCode::singular;
  factor_.for_each_pivot([&](Index unknown, T entry, T reciprocal) {
    if (unknown == failed) code = numeric::pivot_fault(entry, reciprocal);
  });
  return {code, failed, failed};
}

template <class T>
void Definite<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                        const char* reached) const {
  numeric::SolveOutcome outcome;
  this->with_scratch(workspace, workspace_size(b.columns()), [&](std::span<T> scratch) {
    outcome = factor_.solve(b, x, scratch, reached);
  });
  require_solved(outcome, b);
  if (singularity_.doubts_growth(outcome.growth)) this->require_regular();
}

template <class T>
Status Definite<T>::change(numeric::Change change, const SparseMatrix<T>& w) {
  check_size("rows in W", w.rows(), plan_.size());
  return change_by(change, [&](auto add) {
    w.pattern().for_each_entry(
        [&](Index row, Index column, Index entry) { add(row, column, w.values()[entry]); });
  });
}

template <class T>
Status Definite<T>::change(numeric::Change change, Indices rows, std::span<const T> values) {
  copy_indices(rows, "w_rows", plan_.size(), "rows", w_rows_);
  check_size("values in w for its rows", std::ssize(values), std::ssize(w_rows_));
  return change_by(change, [&](auto add) {
    for (std::size_t k = 0; k < values.size(); ++k) add(w_rows_[k], 0, values[k]);
  });
}

template <class T>
template <class ForEachEntry>
Status Definite<T>::change_by(numeric::Change change, ForEachEntry for_each_entry) {
  if (!updater_) updater_.emplace(factor_);
  updater_->clear_vectors();
  Status status;
  for_each_entry([&](Index row, Index column, T value) {
    if (!std::isfinite(value) && status) status = {StatusCode::not_finite, row, column};
    updater_->add_entry(row, column, value);
  });
  if (status) status = updater_->apply(change, singularity_, history_);
  if (status) known_regular_.store(false, std::memory_order_relaxed);
  return status;
}

template class Definite<double>;
template class Definite<float>;

}  // namespace symplan::factor
