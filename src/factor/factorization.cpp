// The life of a factor: making it, copying it, and solving with it.
#include <cmath>

#include <symplan/status_error.hpp>

#include "src/checks.hpp"
#include "src/factor/refinement.hpp"
#include "src/factor/state.hpp"
#include "src/value_faults.hpp"

namespace symplan {
namespace {

/// Checks the values, and otherwise returns the Status of use().
template <class T, class Use>
Status with_symmetric(const symbolic::Analysis& analysis, std::span<const T> values, Use use) {
  Status status = find_not_symmetric(analysis.pattern, analysis.mirrors, values);
  if (status) status = use();
  // A value that is not finite spoils a pivot or a comparison, unless its column is kept.
  if (status && (analysis.tree.kept == 0 || iterative::all_finite(values))) return status;
  const Status cause = find_not_finite(analysis.pattern, {analysis.triangle}, values);
  return cause ? status : cause;
}

}  // namespace

template <Scalar T>
Factorization<T>::Factorization(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
typename Factorization<T>::State& Factorization<T>::factored() const {
  state_->outcome.require_factor();
  return *state_;
}

template <Scalar T>
const CholeskyPlan& Factorization<T>::plan() const {
  return state_->plan;
}

template <Scalar T>
void Factorization<T>::clear() {
  state_->outcome.forget();
}

template <Scalar T>
Status Factorization<T>::State::factorize(std::span<const T> values, T shift) {
  check_size("values", std::ssize(values), plan.pattern().entries());
  if (!std::isfinite(shift)) throw Error("the shift is not finite");
  return outcome.record(
      with_symmetric(*plan.analysis(), values, [&] { return method->factorize(values, shift); }));
}

template <Scalar T>
Status Factorization<T>::factorize(std::span<const T> values, T shift) {
  clear();
  if (state_->is_of_product)
    throw Error("this is the factor of a product: call factorize on the NormalCholesky itself");
  return state_->factorize(values, shift);
}

template <Scalar T>
Status Factorization<T>::factorize(const SparseMatrix<T>& matrix, T shift) {
  clear();
  return factorize(state_->subset.on(plan().pattern(), plan().analysis()->triangle, matrix), shift);
}

template <Scalar T>
void Factorization<T>::solve(std::span<const T> b, std::span<T> x) const {
  solve(one_column(b), one_column(x));
}

template <Scalar T>
void Factorization<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  check_right_hand_sides<T>(b, x, factored().plan.size());
  state_->method->solve(b, x, {}, nullptr);
}

template <Scalar T>
void Factorization<T>::solve(std::span<const T> b, std::span<T> x, std::span<T> workspace) const {
  solve(one_column(b), one_column(x), workspace);
}

template <Scalar T>
void Factorization<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace) const {
  check_right_hand_sides<T>(b, x, factored().plan.size());
  check_workspace<T>(workspace, workspace_size(b.columns()), b, x);
  state_->method->solve(b, x, workspace, nullptr);
}

template <Scalar T>
std::size_t Factorization<T>::workspace_size(std::int64_t columns) const {
  return state_->method->workspace_size(columns);
}

template <Scalar T>
void Factorization<T>::solve_sparse(Indices b_rows, std::span<const T> b_values,
                                    std::span<T> x) const {
  check_size("rows in x", std::ssize(x), factored().plan.size());
  auto sparse = state_->sparse_scratch.borrow();
  copy_indices(b_rows, "b_rows", plan().size(), "rows", sparse->b_rows);
  check_sparse_values<T>(b_values, b_rows.size(), x);
  check_sparse_finite(b_values);
  const symbolic::Analysis& analysis = *plan().analysis();
  mark_paths(analysis.structure, analysis.solve_maps, sparse->b_rows, sparse->reached);

  std::fill(x.begin(), x.end(), 0);
  for (std::size_t k = 0; k < b_values.size(); ++k) x[sparse->b_rows[k]] += b_values[k];
  state_->method->solve(one_column(x), one_column(x), {}, sparse->reached.data());
}

template <Scalar T>
Refinement Factorization<T>::solve_refined(std::span<const T> values, std::span<const T> b,
                                           std::span<T> x, const RefinementOptions& options) const {
  return solve_refined(values, one_column(b), one_column(x), options);
}

template <Scalar T>
Refinement Factorization<T>::solve_refined(std::span<const T> values, MatrixView<const T> b,
                                           MatrixView<T> x,
                                           const RefinementOptions& options) const {
  check_right_hand_sides<T>(b, x, factored().plan.size());
  check_size("values", std::ssize(values), plan().pattern().entries());
  factor::check_refinement(options);
  const symbolic::Analysis& analysis = *plan().analysis();
  auto scratch = state_->refinement_scratch.borrow();
  if (!scratch->matrix)
    scratch->matrix.emplace(analysis.pattern, analysis.triangle, state_->threads);
  const Status status =
      with_symmetric(analysis, values, [&] { return scratch->matrix->set_values(values, 0); });
  if (!status) throw StatusError(status);

  scratch->columns.ensure(factor::refinement_scratch_size(b.rows(), b.columns()));
  const auto correct = [&](MatrixView<T> r) { state_->method->solve(r, r, {}, nullptr); };
  return factor::refine<T>(*scratch->matrix, correct, b, x, scratch->columns.span(), options);
}

template class Factorization<double>;
template class Factorization<float>;

}  // namespace symplan
