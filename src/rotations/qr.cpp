#include <symplan/qr.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "numeric/kernels.hpp"
#include "numeric/rotations/qr_factor.hpp"
#include "numeric/scratch_pool.hpp"
#include "src/checks.hpp"
#include "src/outcome.hpp"
#include "src/rotations/qr_analysis.hpp"

namespace symplan {

using symbolic::Index;
using symbolic::Offset;

template <Scalar T>
struct Qr<T>::State {
  State(const QrPlan& plan, QrOptions options)
      : plan(plan),
        elimination(plan.analysis()->elimination),
        options(options),
        factor(elimination, options.threads) {
    check_threads(options.threads);
    if (!std::isfinite(options.rank_threshold) || options.rank_threshold < 0)
      throw Error("rank_threshold is " + std::to_string(options.rank_threshold) +
                  ", but must be finite and 0 or more");
  }
  State(const State& other) : State(other.plan, other.options) {
    factor.assign(other.factor);
    outcome = other.outcome;
  }

  /// load() puts A into the cleared factor.
  template <class Load>
  Status factorize(Load load) {
    std::ranges::fill(factor.cells(), T{0});
    load();
    return outcome.record(factorize_loaded());
  }

  Status factorize_loaded() {
    if (!is_finite(factor.cells()))
      for (Index row = 0; row < plan.rows(); ++row)
        for (Index j = elimination.rows[row].begin; j < elimination.rows[row].end; ++j)
          if (!std::isfinite(factor.entry(row, j))) return {StatusCode::not_finite, row, j};

    factor.factorize();
    for (Index row = 0; row < elimination.columns(); ++row)
      if (!is_finite(factor.row_of_r(row))) return {StatusCode::breakdown, row, row};

    // Roundings pile up like a random walk.
    const double noise = 4 * std::sqrt(elimination.depth) * std::numeric_limits<T>::epsilon();
    const Index column = factor.dependent_column(options.rank_threshold * noise);
    return column == symbolic::kNone ? Status()
                                     : Status(StatusCode::rank_deficient, column, column);
  }

  bool is_finite(std::span<const T> values) const {
    return kernels.all_finite(values.data(), std::ssize(values));
  }

  void require_factor(bool of_full_rank) const {
    if (of_full_rank || !outcome.is(StatusCode::rank_deficient)) outcome.require_factor();
  }

  /// Calls use(copy, spare) with a copy of b and another matrix of its size.
  template <class Use>
  void with_copy(MatrixView<const T> b, Use use) {
    check_size("rows in b", b.rows(), plan.rows());
    if (b.rows() == 0) return;
    const Offset size = b.rows() * b.columns();
    scratch.lend(2 * size, [&](std::span<T> room) {
      const MatrixView<T> copy(room.data(), b.rows(), b.columns());
      copy_rows(b, copy, b.rows());
      if (!is_finite(room.first(size))) check_finite(b);
      use(copy, MatrixView<T>(room.data() + size, b.rows(), b.columns()));
    });
  }

  /// Calls use(Q^T b).
  template <class Use>
  void with_rotated(MatrixView<const T> b, Use use) {
    with_copy(b, [&](MatrixView<T> copy, MatrixView<T> ordered) {
      factor.rotate(copy);
      for (Offset j = 0; j < b.columns(); ++j)
        for (Offset i = 0; i < b.rows(); ++i) ordered(i, j) = copy(elimination.order[i], j);
      use(ordered);
    });
  }

  /// Writes the top rows of `result` only if they are all finite.
  void deliver(MatrixView<const T> result, MatrixView<T> to) const {
    for (Offset j = 0; j < to.columns(); ++j)
      if (!is_finite(result.column(j).first(to.rows()))) throw_overflow();
    copy_rows(result, to, to.rows());
  }

  static void copy_rows(MatrixView<const T> from, MatrixView<T> to, Offset rows) {
    for (Offset j = 0; j < from.columns(); ++j)
      std::copy_n(from.column(j).data(), rows, to.column(j).data());
  }

  QrPlan plan;
  const symbolic::Elimination& elimination;
  QrOptions options;
  const numeric::Kernels<T>& kernels = numeric::best_kernels<T>();
  numeric::QrFactor<T> factor;
  Outcome<> outcome;
  numeric::ScratchPool<T> scratch;
};

template <Scalar T>
Qr<T>::Qr(const QrPlan& plan, QrOptions options) : state_(std::make_unique<State>(plan, options)) {}

template <Scalar T>
const QrPlan& Qr<T>::plan() const {
  return state_->plan;
}

template <Scalar T>
Status Qr<T>::factorize(std::span<const T> values) {
  State& self = *state_;
  self.outcome.forget();
  check_size("values", std::ssize(values), plan().entries());
  return self.factorize([&] {
    if (const std::optional<Pattern>& pattern = plan().analysis()->pattern)
      return pattern->for_each_entry(
          [&](Index row, Index column, Index at) { self.factor.entry(row, column) += values[at]; });
    const T* next = values.data();
    for (Index row = 0; const symbolic::Range span : self.elimination.rows) {
      for (Index j = span.begin; j < span.end; ++j) self.factor.entry(row, j) = *next++;
      ++row;
    }
  });
}

template <Scalar T>
Status Qr<T>::factorize(const SparseMatrix<T>& matrix) {
  state_->outcome.forget();
  const std::optional<Pattern>& pattern = state_->plan.analysis()->pattern;
  if (!pattern) throw Error("the plan is for a shape, so it takes no sparse matrix");
  check_same_pattern(matrix.pattern(), *pattern);
  return factorize(matrix.values());
}

template <Scalar T>
Status Qr<T>::factorize(MatrixView<const T> a) {
  State& self = *state_;
  self.outcome.forget();
  if (plan().analysis()->pattern)
    throw Error("the plan is for a pattern, so it takes no dense matrix");
  check_size("rows in the matrix", a.rows(), plan().rows());
  check_size("columns in the matrix", a.columns(), plan().columns());
  return self.factorize([&] {
    // In tiles, since A is stored by columns and the factor by rows.
    constexpr Offset kTileRows = 64, kTileColumns = 8;
    const std::span<const symbolic::Range> rows = self.elimination.rows;
    for (Offset top = 0; top < a.rows(); top += kTileRows) {
      const Offset bottom = std::min(top + kTileRows, a.rows());
      // The rows of a shape begin further and further right, until they are full.
      const Offset left = std::min(rows[top].begin, rows[bottom - 1].begin);
      for (Offset first = left; first < rows[bottom - 1].end; first += kTileColumns)
        for (Offset i = top; i < bottom; ++i)
          for (Offset j = std::max<Offset>(first, rows[i].begin);
               j < std::min<Offset>(first + kTileColumns, rows[i].end); ++j)
            self.factor.entry(i, j) = a(i, j);
    }
  });
}

template <Scalar T>
void Qr<T>::solve(std::span<const T> b, std::span<T> x) const {
  solve(one_column(b), one_column(x));
}

template <Scalar T>
void Qr<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  State& self = *state_;
  self.require_factor(/*of_full_rank=*/true);
  check_size("rows in x", x.rows(), plan().columns());
  check_size("columns in x", x.columns(), b.columns());
  self.with_rotated(b, [&](MatrixView<T> rotated) {
    for (Offset j = 0; j < b.columns(); ++j) self.factor.back_substitute(&rotated(0, j));
    self.deliver(rotated, x);
  });
}

template <Scalar T>
void Qr<T>::apply_q_transposed(MatrixView<T> b) const {
  State& self = *state_;
  self.require_factor(/*of_full_rank=*/false);
  self.with_rotated(b, [&](MatrixView<T> rotated) { self.deliver(rotated, b); });
}

template <Scalar T>
void Qr<T>::apply_q(MatrixView<T> b) const {
  State& self = *state_;
  self.require_factor(/*of_full_rank=*/false);
  self.with_copy(b, [&](MatrixView<T> copy, MatrixView<T> product) {
    for (Offset j = 0; j < b.columns(); ++j)
      for (Offset i = 0; i < b.rows(); ++i) product(self.elimination.order[i], j) = copy(i, j);
    self.factor.rotate_back(product);
    self.deliver(product, b);
  });
}

template <Scalar T>
void Qr<T>::apply_q(std::span<T> b) const {
  apply_q(one_column(b));
}

template <Scalar T>
void Qr<T>::apply_q_transposed(std::span<T> b) const {
  apply_q_transposed(one_column(b));
}

template <Scalar T>
SparseMatrix<T> Qr<T>::r() const {
  state_->require_factor(/*of_full_rank=*/false);
  const Index size = plan().columns();
  std::vector<Index> starts{0}, columns;
  std::vector<T> values;
  values.reserve(checked_count(plan().factor_entries(), "entries in R"));
  for (Index row = 0; row < size; ++row) {
    for (Index column = row; const T value : state_->factor.row_of_r(row)) {
      columns.push_back(column++);
      values.push_back(value);
    }
    starts.push_back(symbolic::count_of(values));
  }
  return {Pattern::csr(size, size, starts, columns), std::move(values)};
}

template <Scalar T>
void Qr<T>::copy_r(MatrixView<T> r) const {
  state_->require_factor(/*of_full_rank=*/false);
  const Index size = plan().columns();
  check_size("rows in R", r.rows(), size);
  check_size("columns in R", r.columns(), size);
  for (Index column = 0; column < size; ++column) std::ranges::fill(r.column(column), T{0});
  for (Index row = 0; row < size; ++row)
    for (Index column = row; const T value : state_->factor.row_of_r(row)) r(row, column++) = value;
}

template class Qr<double>;
template class Qr<float>;

}  // namespace symplan
