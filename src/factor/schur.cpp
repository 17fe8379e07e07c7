#include <symplan/schur.hpp>

#include "src/checks.hpp"
#include "src/factor/definite.hpp"
#include "src/factor/quasi_definite.hpp"
#include "src/factor/state.hpp"

namespace symplan {
namespace {

using symbolic::Index;
using symbolic::Offset;

/// A factor whose last front is assembled and not eliminated. There, L = I and 1 / d_j = 0.
template <class T>
class PartialFactor : public Factorization<T> {
 public:
  PartialFactor(const CholeskyPlan& plan, const SchurOptions& options)
      : Factorization<T>(std::make_unique<State>(plan, State::Form::ldlt, options.threads,
                                                 method_for(plan, options))) {}

 private:
  using State = typename Factorization<T>::State;

  static std::unique_ptr<factor::Method<T>> method_for(const CholeskyPlan& plan,
                                                       const SchurOptions& options) {
    check_threads(options.threads);
    if (options.quasi_definite)
      return std::make_unique<factor::QuasiDefinite<T>>(
          plan, LdltOptions{.threads = options.threads,
                            .singular_threshold = options.singular_threshold});
    return std::make_unique<factor::Definite<T>>(
        plan, CholeskyOptions{options.threads, options.singular_threshold});
  }
};

template <class T>
MatrixView<T> rows_from(MatrixView<T> matrix, Index first) {
  return {matrix.data() + first, matrix.rows() - first, matrix.columns(), matrix.stride()};
}

template <class T>
void copy_columns(MatrixView<const T> from, MatrixView<T> to) {
  for (Offset c = 0; c < from.columns(); ++c)
    std::ranges::copy(from.column(c), to.column(c).begin());
}

}  // namespace

std::span<const std::int32_t> SchurPlan::kept() const {
  return partial_.permutation().last(partial_.analysis()->tree.kept);
}

template <Scalar T>
struct SchurComplement<T>::State {
  State(const State& other) : plan(other.plan), factor(other.factor) {}
  State(const SchurPlan& plan, const SchurOptions& options)
      : plan(plan), factor(plan.partial_, options) {}

  Index kept() const { return symbolic::count_of(plan.kept()); }
  Index interior() const { return plan.size() - kept(); }

  // Calls use(y) with y = L^-1 P b.
  template <class Use>
  void with_forward_solve(MatrixView<const T> b, Offset kept_rows, Offset kept_columns, Use use) {
    check_size("rows in b", b.rows(), plan.size());
    check_size("rows for the kept unknowns", kept_rows, kept());
    check_size("columns for the kept unknowns", kept_columns, b.columns());
    scratch.lend(b.rows() * b.columns(), [&](std::span<T> cells) {
      const MatrixView<T> y(cells.data(), b.rows(), b.columns());
      factor.solve(Stage::P, b, y);
      factor.solve(Stage::L, y, y);
      use(y);
    });
  }

  SchurPlan plan;
  PartialFactor<T> factor;
  numeric::ScratchPool<T> scratch;
};

template <Scalar T>
SchurComplement<T>::SchurComplement(const SchurPlan& plan, const SchurOptions& options)
    : state_(std::make_unique<State>(plan, options)) {}

template <Scalar T>
const SchurPlan& SchurComplement<T>::plan() const {
  return state_->plan;
}

template <Scalar T>
Status SchurComplement<T>::factorize(std::span<const T> values, T shift) {
  return state_->factor.factorize(values, shift);
}

template <Scalar T>
Status SchurComplement<T>::factorize(const SparseMatrix<T>& matrix, T shift) {
  return state_->factor.factorize(matrix, shift);
}

template <Scalar T>
void SchurComplement<T>::complement(MatrixView<T> s) const {
  const numeric::Factor<T>& factor = state_->factor.numbers();
  const Index kept = state_->kept();
  check_size("rows in S", s.rows(), kept);
  check_size("columns in S", s.columns(), kept);
  const symbolic::ColumnBlocks& blocks = factor.blocks();
  const std::span<const T> cells = factor.cells();
  for (Index j = 0; j < kept; ++j) {
    const symbolic::ColumnBlock& block = blocks[blocks.place_of(state_->interior() + j).block];
    for (Index i = j; i < kept; ++i) s(i, j) = s(j, i) = cells[blocks.cell(block, i, j)];
    s(j, j) += cells[block.diagonal + j - block.columns.begin];
    if (!iterative::all_finite<T>(s.column(j)))
      throw Error("the Schur complement overflows in column " + std::to_string(j + 1));
  }
}

template <Scalar T>
void SchurComplement<T>::reduce(std::span<const T> b, std::span<T> g) const {
  reduce(one_column(b), one_column(g));
}

template <Scalar T>
void SchurComplement<T>::reduce(MatrixView<const T> b, MatrixView<T> g) const {
  state_->with_forward_solve(b, g.rows(), g.columns(), [&](MatrixView<T> y) {
    copy_columns<T>(rows_from(y, state_->interior()), g);
  });
}

template <Scalar T>
void SchurComplement<T>::expand(std::span<const T> b, std::span<const T> x2, std::span<T> x) const {
  expand(one_column(b), one_column(x2), one_column(x));
}

template <Scalar T>
void SchurComplement<T>::expand(MatrixView<const T> b, MatrixView<const T> x2,
                                MatrixView<T> x) const {
  for (Offset c = 0; c < x2.columns(); ++c)
    if (!iterative::all_finite(x2.column(c)))
      throw Error("x2 is not finite in column " + std::to_string(c + 1));
  state_->with_forward_solve(b, x2.rows(), x2.columns(), [&](MatrixView<T> y) {
    state_->factor.solve(Stage::D, y, y);
    copy_columns(x2, rows_from(y, state_->interior()));
    state_->factor.solve(Stage::Lt, y, y);
    state_->factor.solve(Stage::Pt, y, x);
  });
}

template class SchurComplement<double>;
template class SchurComplement<float>;

}  // namespace symplan
