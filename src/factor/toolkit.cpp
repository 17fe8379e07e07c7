// What a factor can tell besides solutions.
#include "src/factor/toolkit.hpp"

#include <cmath>

#include "src/checks.hpp"
#include "src/factor/norm_estimate.hpp"
#include "src/factor/state.hpp"
#include "src/pivoting/export.hpp"

namespace symplan {
namespace {

using numeric::Sweep;
using symbolic::Index;
using symbolic::Offset;

void check_exportable(const symbolic::Analysis& analysis) {
  if (const Offset entries = analysis.tree.entries(); entries > kMaxIndex)
    throw Error("too large to export: the factor has " + std::to_string(entries) +
                " entries, where the limit is " + std::to_string(kMaxIndex));
}

template <class T>
SparseMatrix<T> unit_lower_of(const numeric::Factor<T>& factor) {
  check_exportable(factor.analysis());
  if (!factor.choices().empty()) return pivoting::export_unit_lower(factor);
  const Pattern pattern = factor::exported_pattern(factor.analysis());
  SparseMatrix<T> lower(pattern, std::vector<T>(pattern.entries()));
  factor.export_unit_lower(pattern, lower.values());
  return lower;
}

/// Applies one stage to x, in place. The stored factor is unit L and D; L L^T takes L D^1/2.
template <class T>
class Stages {
 public:
  Stages(const factor::Method<T>& method, bool is_llt, MatrixView<const T> b, MatrixView<T> x)
      : method_(method), factor_(method.numbers()), is_llt_(is_llt), x_(x) {
    check_right_hand_sides<T>(b, x, factor_.size());
    check_finite(b);
    if (b.data() == x.data()) return;
    for (Offset c = 0; c < b.columns(); ++c) std::ranges::copy(b.column(c), x.column(c).begin());
  }

  void solve(Stage stage) {
    if (stage == Stage::L) substitute(Sweep::forward);
    scale(stage, true);
    if (stage == Stage::Lt) substitute(Sweep::backward);
    finish(stage);
  }

  void multiply(Stage stage) {
    if (stage == Stage::Lt) multiply_by_l(true);
    scale(stage, false);
    if (stage == Stage::L) multiply_by_l(false);
    finish(stage);
  }

 private:
  static bool is_finite(MatrixView<const T> x) {
    for (Offset c = 0; c < x.columns(); ++c)
      if (!numeric::best_kernels<T>().all_finite(x.column(c).data(), x.rows())) return false;
    return true;
  }

  void substitute(Sweep sweep) {
    method_.with_scratch({}, factor_.workspace_size(x_.columns()), [&](std::span<T> scratch) {
      if (!factor_.substitute(sweep, x_, x_, scratch).solved()) throw_overflow();
    });
  }

  void multiply_by_l(bool transposed) {
    method_.with_scratch({}, factor_.product_workspace_size(), [&](std::span<T> scratch) {
      for (Offset c = 0; c < x_.columns(); ++c)
        factor_.multiply(transposed, x_.column(c).data(), scratch);
    });
  }

  void scale(Stage stage, bool inverted) {
    if (is_llt_ ? stage != Stage::L && stage != Stage::Lt : stage != Stage::D) return;
    for (Offset c = 0; c < x_.columns(); ++c) {
      if (is_llt_)
        multiply_by_root_of_d(inverted, x_.column(c));
      else
        factor_.multiply_by_d(inverted, x_.column(c).data());
    }
  }

  void multiply_by_root_of_d(bool inverted, std::span<T> x) const {
    factor_.for_each_column([&](Index k, T /*entry*/, T reciprocal) {
      x[k] = inverted ? x[k] * std::sqrt(reciprocal) : x[k] / std::sqrt(reciprocal);
    });
  }

  void finish(Stage stage) {
    if (stage == Stage::P || stage == Stage::Pt) return permute(stage == Stage::Pt);
    if (!is_finite(x_)) throw_overflow();
  }

  void permute(bool transposed) {
    const std::span<const Index> order = factor_.pivot_order();
    method_.with_scratch({}, order.size(), [&](std::span<T> old) {
      for (Offset c = 0; c < x_.columns(); ++c) {
        const std::span<T> x = x_.column(c);
        std::ranges::copy(x, old.begin());
        if (transposed)
          for (std::size_t k = 0; k < x.size(); ++k) x[order[k]] = old[k];
        else
          for (std::size_t k = 0; k < x.size(); ++k) x[k] = old[order[k]];
      }
    });
  }

  const factor::Method<T>& method_;
  const numeric::Factor<T>& factor_;
  bool is_llt_;
  MatrixView<T> x_;
};

}  // namespace

Pattern factor::exported_pattern(const symbolic::Analysis& analysis) {
  check_exportable(analysis);
  symbolic::Lists<Index> columns;
  columns.items.reserve(analysis.tree.entries());
  symbolic::for_each_factor_column(
      symbolic::graph_of(analysis.pattern, analysis.triangle), analysis.tree,
      [&](Index /*column*/, std::span<const Index> rows) { columns.push_list(rows); });
  return Pattern::csc(columns.size(), columns.size(), columns.starts, columns.items);
}

template <Scalar T>
const numeric::Factor<T>& Factorization<T>::numbers() const {
  return factored().method->numbers();
}

template <Scalar T>
const numeric::Factor<T>& Factorization<T>::regular_numbers() const {
  factored().method->require_regular();
  return numbers();
}

template <Scalar T>
void Factorization<T>::solve(Stage stage, std::span<const T> b, std::span<T> x) const {
  solve(stage, one_column(b), one_column(x));
}

template <Scalar T>
void Factorization<T>::solve(Stage stage, MatrixView<const T> b, MatrixView<T> x) const {
  const State& self = factored();
  self.method->require_regular();
  Stages<T>(*self.method, self.form == State::Form::llt, b, x).solve(stage);
}

template <Scalar T>
void Factorization<T>::multiply(Stage stage, std::span<const T> x, std::span<T> y) const {
  multiply(stage, one_column(x), one_column(y));
}

template <Scalar T>
void Factorization<T>::multiply(Stage stage, MatrixView<const T> x, MatrixView<T> y) const {
  const State& self = factored();
  Stages<T>(*self.method, self.form == State::Form::llt, x, y).multiply(stage);
}

template <Scalar T>
std::span<const std::int32_t> Factorization<T>::permutation() const {
  return numbers().pivot_order();
}

template <Scalar T>
double Factorization<T>::log_determinant() const {
  factored().method->require_regular();
  return state_->method->log_determinant();
}

template <Scalar T>
Inertia Factorization<T>::inertia() const {
  factored().method->require_regular();
  return state_->method->inertia();
}

template <Scalar T>
double Factorization<T>::condition_estimate() const {
  const factor::Method<T>& method = *factored().method;
  if (plan().size() == 0) return 1;
  auto scratch = state_->refinement_scratch.borrow();
  scratch->columns.ensure(plan().size());
  const auto solve = [&](std::span<T> x) {
    method.solve(one_column(x), one_column(x), {}, nullptr);
  };
  const double inverse_norm =
      factor::estimate_norm(scratch->columns.span().first(plan().size()), solve);
  return std::max(1.0, method.norm() * inverse_norm);
}

template <Scalar T>
LdltFactors<T> Factorization<T>::export_ldlt() const {
  const numeric::Factor<T>& factor = numbers();
  const auto order = factor.pivot_order();
  LdltFactors<T> result{{order.begin(), order.end()},
                        unit_lower_of(factor),
                        std::vector<T>(order.size()),
                        std::vector<T>(order.size())};
  factor.for_each_block_of_d([&](Index k, T reciprocal) { result.diagonal[k] = 1 / reciprocal; },
                             [&](Index k, numeric::TwoByTwo<T> inverse) {
                               const numeric::TwoByTwo<T> pivot = inverse.inverse();
                               result.diagonal[k] = pivot.first;
                               result.subdiagonal[k] = pivot.coupling;
                               result.diagonal[k + 1] = pivot.second;
                             });
  return result;
}

#define SYMPLAN_INSTANTIATE(T)                                                               \
  template const numeric::Factor<T>& Factorization<T>::regular_numbers() const;              \
  template const numeric::Factor<T>& Factorization<T>::numbers() const;                      \
  template void Factorization<T>::solve(Stage, std::span<const T>, std::span<T>) const;      \
  template void Factorization<T>::solve(Stage, MatrixView<const T>, MatrixView<T>) const;    \
  template void Factorization<T>::multiply(Stage, std::span<const T>, std::span<T>) const;   \
  template void Factorization<T>::multiply(Stage, MatrixView<const T>, MatrixView<T>) const; \
  template std::span<const std::int32_t> Factorization<T>::permutation() const;              \
  template double Factorization<T>::log_determinant() const;                                 \
  template Inertia Factorization<T>::inertia() const;                                        \
  template double Factorization<T>::condition_estimate() const;                              \
  template LdltFactors<T> Factorization<T>::export_ldlt() const;

SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan
