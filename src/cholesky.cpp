#include <symplan/cholesky.hpp>

#include <atomic>
#include <cmath>
#include <optional>

#include <symplan/subset.hpp>

#include "numeric/factor.hpp"
#include "numeric/scratch_pool.hpp"
#include "numeric/updates/updater.hpp"
#include "src/checks.hpp"
#include "src/value_faults.hpp"

namespace symplan {
namespace {

using numeric::Change;
using symbolic::Index;
using symbolic::kNone;

CholeskyOptions checked(CholeskyOptions options) {
  check_threads(options.threads);
  return options;
}

Pattern factor_pattern(const CholeskyPlan& plan) {
  if (plan.factor_entries() > kMaxIndex)
    throw Error("too large to export: the factor has " + std::to_string(plan.factor_entries()) +
                " entries, where the limit is " + std::to_string(kMaxIndex));
  symbolic::Lists<Index> columns;
  columns.items.reserve(plan.factor_entries());
  plan.for_each_factor_column([&](Index, std::span<const Index> rows) { columns.push_list(rows); });
  return Pattern::csc(plan.size(), plan.size(), columns.starts, columns.items);
}

}  // namespace

template <Scalar T>
struct Cholesky<T>::State {
  State(const CholeskyPlan& plan, CholeskyOptions options)
      : plan(plan),
        options(checked(std::move(options))),
        factor(plan.analysis(), this->options.threads),
        singularity(this->options.singular_threshold) {
    scratch.lend(factor.test_workspace_size(), [](std::span<T>) {});
  }

  Status factorize(std::span<const T> values, T shift) {
    const symbolic::Analysis& analysis = factor.analysis();
    Status status = find_not_symmetric(analysis.pattern, analysis.mirrors, values);
    if (status) status = factor_symmetric(values, shift);
    if (status) return status;
    // A value that is not finite always spoils a pivot or a comparison, so it is sought only now.
    const Status cause = find_not_finite(analysis.pattern, {analysis.triangle}, values);
    return cause ? status : cause;
  }

  Status factor_symmetric(std::span<const T> values, T shift) {
    known_regular = false;
    history.clear();
    const Index failed = factor.factorize(values.data(), shift, singularity.loss_limit(),
                                          options.progress ? &options.progress : nullptr);
    if (failed != kNone) return fault_of_pivot(plan.permutation()[failed]);
    // Beside the analysis, testing the first factor costs next to nothing.
    if (has_succeeded && !singularity.doubts(factor.losses(), factor.size())) return {};
    const Status status = test_singularity();
    if (status) has_succeeded = true;
    return status;
  }

  Status test_singularity() {
    if (known_regular) return {};
    double margin = 0;
    scratch.lend(factor.test_workspace_size(), [&](std::span<T> workspace) {
      margin = singularity.after(history.vectors).margin(factor, workspace);
    });
    known_regular = margin > 1;
    return margin > 1 ? Status() : singularity.singular(factor);
  }

  Status fault_of_pivot(Index failed) const {
    StatusCode code = StatusCode::singular;
    factor.for_each_pivot([&](Index unknown, T entry, T reciprocal) {
      if (unknown == failed) code = numeric::pivot_fault(entry, reciprocal);
    });
    return {code, failed, failed};
  }

  Status change(Change change, const SparseMatrix<T>& w) {
    require_factor();
    check_size("rows in W", w.rows(), plan.size());
    return change_by(change, [&](auto add) {
      w.pattern().for_each_entry(
          [&](Index row, Index column, Index entry) { add(row, column, w.values()[entry]); });
    });
  }

  Status change(Change change, Indices rows, std::span<const T> values) {
    require_factor();
    copy_indices(rows, "w_rows", plan.size(), "rows", w_rows);
    check_size("values in w for its rows", std::ssize(values), std::ssize(w_rows));
    return change_by(change, [&](auto add) {
      for (std::size_t k = 0; k < values.size(); ++k) add(w_rows[k], 0, values[k]);
    });
  }

  template <class ForEachEntry>
  Status change_by(Change change, ForEachEntry for_each_entry) {
    if (!updater) updater.emplace(factor);
    updater->clear_vectors();
    Status status;
    for_each_entry([&](Index row, Index column, T value) {
      if (!std::isfinite(value) && status) status = {StatusCode::not_finite, row, column};
      updater->add_entry(row, column, value);
    });
    if (status) status = updater->apply(change, singularity, history);
    if (history.is_lost) outcome = status;
    if (status) known_regular.store(false, std::memory_order_relaxed);
    return status;
  }

  void require_factor() const {
    if (!outcome) throw Error("there is no factor: factorize has not succeeded");
    if (!*outcome) throw Error("there is no factor: " + outcome->message());
  }

  void check_solve(MatrixView<const T> b, MatrixView<const T> x) const {
    require_factor();
    check_right_hand_sides(b, x, plan.size());
  }

  void solve(MatrixView<const T> b, MatrixView<T> x, const char* reached = nullptr) {
    numeric::SolveOutcome solved;
    scratch.lend(factor.workspace_size(b.columns()),
                 [&](std::span<T> workspace) { solved = factor.solve(b, x, workspace, reached); });
    check_outcome(solved, b);
  }

  void check_outcome(numeric::SolveOutcome solved, MatrixView<const T> b) {
    if (solved.kind == numeric::SolveOutcome::Kind::b_not_finite) check_finite(b);
    if (!solved.solved()) throw_overflow();
    if (!singularity.doubts_growth(solved.growth)) return;
    if (const Status status = test_singularity(); !status) throw Error(status.message());
  }

  struct SparseScratch {
    std::vector<Index> b_rows;
    std::vector<char> reached;
  };

  CholeskyPlan plan;
  CholeskyOptions options;
  numeric::Factor<T> factor;
  numeric::SingularityTest<T> singularity;
  bool has_succeeded = false;
  std::atomic<bool> known_regular = false;  // by inverse iteration on the present factor
  std::optional<Status> outcome;            // of the last factorization, if it ran to its end
  SubsetValues<T> subset;
  numeric::ScratchPool<T> scratch;
  std::optional<numeric::Updater<T>> updater;  // made for the first change
  numeric::ChangeHistory<T> history;
  std::vector<Index> w_rows;
  symbolic::Pool<SparseScratch> sparse_scratch;
};

template <Scalar T>
Cholesky<T>::Cholesky(const CholeskyPlan& plan, CholeskyOptions options)
    : state_(std::make_unique<State>(plan, std::move(options))) {}

template <Scalar T>
Cholesky<T>::Cholesky(const Cholesky& other) : Cholesky(other.plan(), other.state().options) {
  state_->factor.copy_numbers(other.state_->factor);
  state_->outcome = other.state_->outcome;
  state_->history = other.state_->history;
}

template <Scalar T>
Cholesky<T>& Cholesky<T>::operator=(const Cholesky& other) {
  if (this != &other) *this = Cholesky(other);
  return *this;
}

template <Scalar T>
Cholesky<T>::Cholesky(Cholesky&& other) noexcept = default;
template <Scalar T>
Cholesky<T>& Cholesky<T>::operator=(Cholesky&& other) noexcept = default;
template <Scalar T>
Cholesky<T>::~Cholesky() = default;

template <Scalar T>
typename Cholesky<T>::State& Cholesky<T>::state() const {
  if (!state_) throw Error("there is no factor: it was moved away");
  return *state_;
}

template <Scalar T>
const CholeskyPlan& Cholesky<T>::plan() const {
  return state().plan;
}

template <Scalar T>
Status Cholesky<T>::factorize(std::span<const T> values, T shift) {
  // Whatever goes wrong, the previous matrix's factor must not pass for this one's.
  state().outcome.reset();
  check_size("values", std::ssize(values), plan().pattern().entries());
  if (!std::isfinite(shift)) throw Error("the shift is not finite");
  return state_->outcome.emplace(state_->factorize(values, shift));
}

template <Scalar T>
Status Cholesky<T>::factorize(const SparseMatrix<T>& matrix, T shift) {
  state().outcome.reset();
  return factorize(state_->subset.on(plan().pattern(), plan().analysis()->triangle, matrix), shift);
}

template <Scalar T>
void Cholesky<T>::solve(std::span<const T> b, std::span<T> x) const {
  solve(one_column(b), one_column(x));
}

template <Scalar T>
void Cholesky<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  state().check_solve(b, x);
  state_->solve(b, x);
}

template <Scalar T>
void Cholesky<T>::solve(std::span<const T> b, std::span<T> x, std::span<T> workspace) const {
  solve(one_column(b), one_column(x), workspace);
}

template <Scalar T>
void Cholesky<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace) const {
  state().check_solve(b, x);
  check_workspace<T>(workspace, workspace_size(b.columns()), b, x);
  state_->check_outcome(state_->factor.solve(b, x, workspace), b);
}

template <Scalar T>
void Cholesky<T>::solve_sparse(Indices b_rows, std::span<const T> b_values, std::span<T> x) const {
  state().require_factor();
  check_size("rows in x", std::ssize(x), plan().size());
  auto sparse = state_->sparse_scratch.borrow();
  copy_indices(b_rows, "b_rows", plan().size(), "rows", sparse->b_rows);
  check_sparse_values<T>(b_values, b_rows.size(), x);
  check_sparse_finite(b_values);
  const symbolic::Analysis& analysis = state_->factor.analysis();
  mark_paths(analysis.structure, analysis.solve_maps, sparse->b_rows, sparse->reached);

  std::fill(x.begin(), x.end(), 0);
  for (std::size_t k = 0; k < b_values.size(); ++k) x[sparse->b_rows[k]] += b_values[k];
  state_->solve(one_column(x), one_column(x), sparse->reached.data());
}

template <Scalar T>
Status Cholesky<T>::update(const SparseMatrix<T>& w) {
  return state().change(Change::update, w);
}

template <Scalar T>
Status Cholesky<T>::downdate(const SparseMatrix<T>& w) {
  return state().change(Change::downdate, w);
}

template <Scalar T>
Status Cholesky<T>::update(Indices w_rows, std::span<const T> w_values) {
  return state().change(Change::update, w_rows, w_values);
}

template <Scalar T>
Status Cholesky<T>::downdate(Indices w_rows, std::span<const T> w_values) {
  return state().change(Change::downdate, w_rows, w_values);
}

template <Scalar T>
std::size_t Cholesky<T>::workspace_size(std::int64_t columns) const {
  return state().factor.workspace_size(columns);
}

template <Scalar T>
LdltFactors<T> Cholesky<T>::export_ldlt() const {
  state().require_factor();
  const auto permutation = plan().permutation();
  const Pattern pattern = factor_pattern(plan());
  LdltFactors<T> result{{permutation.begin(), permutation.end()},
                        {pattern, std::vector<T>(pattern.entries())},
                        std::vector<T>(permutation.size())};
  state_->factor.export_unit_lower(pattern, result.unit_lower.values());
  state_->factor.for_each_pivot(
      [&](Index unknown, T /*entry*/, T reciprocal) { result.diagonal[unknown] = 1 / reciprocal; });
  result.diagonal = symbolic::gathered(result.diagonal, permutation);
  return result;
}

template <Scalar T>
LltFactors<T> Cholesky<T>::export_llt() const {
  LdltFactors<T> factors = export_ldlt();
  for (T& pivot : factors.diagonal) pivot = std::sqrt(pivot);
  const std::span<T> values = factors.unit_lower.values();
  factors.unit_lower.pattern().for_each_entry(
      [&](Index /*row*/, Index column, Index entry) { values[entry] *= factors.diagonal[column]; });
  return {std::move(factors.permutation), std::move(factors.unit_lower)};
}

template class Cholesky<double>;
template class Cholesky<float>;

}  // namespace symplan
