// Solves with dense factors in the caller's memory, and judges each solution.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>

#include "numeric/dense/factor.hpp"
#include "numeric/scratch_pool.hpp"
#include "src/checks.hpp"
#include "src/dense/faults.hpp"
#include "src/first_fault.hpp"
#include "src/sharing.hpp"

namespace symplan {

/// Takes sizes that are right and not 0, and a finite b. Any number of calls may overlap.
template <class T>
class DenseSolver {
 public:
  using Lower = numeric::Lower<const T>;

  DenseSolver(const symbolic::DensePlan& plan, const numeric::SingularityTest<T>& test)
      : n_(plan.size), plan_(plan), test_(test) {}

  void solve(const Lower& factor, MatrixView<const T> b, MatrixView<T> x, int threads) {
    const double greatest_pivot = checked_greatest_pivot(factor);
    const int width = kernels_.solve_width;
    std::atomic<double> growth = 0;
    const auto solve_columns = [&](Extent columns, int /*worker*/) {
      for (Offset first = columns.begin; first < columns.end; first += width)
        numeric::raise_to(growth,
                          solve_pass(factor, b, x, {first, std::min(first + width, columns.end)}));
    };
    Sharing(b.columns(), symbolic::cost::product(n_, n_, 1), width, threads).run(solve_columns);

    if (std::isinf(growth.load())) {
      if (const Status cause = find_not_finite(factor); !cause) throw StatusError(cause);
      for (Offset column = 0; column < x.columns(); ++column)
        if (!all_finite_(&x(0, column), n_)) throw_overflow();
    }
    if (test_.doubts_growth(growth * greatest_pivot)) require_regular(factor);
  }

  /// The error is that of the first matrix to fail, whichever thread comes to it.
  void solve_batch(const Lower& first, MatrixView<const T> b, MatrixView<T> x, int threads) {
    FirstFault fault;
    const auto one = [&](Offset k) {
      fault.attempt(k, [&] {
        solve(first.in_batch(k), one_column(b.column(k)), one_column(x.column(k)), 1);
      });
    };
    const bool in_lanes = n_ <= numeric::kLargestInLanes;
    const Sharing sharing(b.columns(), 10.0 * n_ + 1.0 * n_ * n_,
                          in_lanes ? symbolic::kMostLanes : 1, threads);
    sharing.run([&](Extent matrices, int /*worker*/) {
      if (in_lanes)
        return kernels_.solve_batch(first, matrices, {b.data(), x.data(), b.stride(), x.stride()},
                                    static_cast<T>(test_.growth_weight()), one);
      for (Offset k = matrices.begin; k < matrices.end; ++k) one(k);
    });
    fault.throw_if_any("matrix");
  }

 private:
  using Extent = symbolic::Extent;
  using Index = symbolic::Index;
  using Offset = symbolic::Offset;

  static T largest_magnitude(std::span<const T> values) {
    T largest = 0;
    for (const T value : values) largest = std::max(largest, std::abs(value));
    return largest;
  }

  // Returns the greatest max |x| / max |b|, which is infinite if x is not finite.
  double solve_pass(const Lower& factor, MatrixView<const T> b, MatrixView<T> x, Extent columns) {
    const int width = kernels_.solve_width;
    T largest_b[3 * symbolic::kMostLanes];
    for (Offset k = 0; k < columns.size(); ++k)
      largest_b[k] = largest_magnitude(b.column(columns.begin + k));

    // A pass for all lanes costs about as much as a quarter of them do one by one.
    if (4 * columns.size() <= width + 1) {
      for (Offset column = columns.begin; column < columns.end; ++column) {
        if (b.data() != x.data()) std::ranges::copy(b.column(column), &x(0, column));
        kernels_.solve_column(factor, &x(0, column));
      }
    } else {
      scratch_.lend(Offset{n_} * width, [&](std::span<T> rows) {
        for (Offset i = 0; i < n_; ++i)
          for (Offset k = 0; k < width; ++k)
            rows[i * width + k] = k < columns.size() ? b(i, columns.begin + k) : 0;
        kernels_.solve_rows(factor, rows.data());
        for (Offset i = 0; i < n_; ++i)
          for (Offset k = 0; k < columns.size(); ++k) x(i, columns.begin + k) = rows[i * width + k];
      });
    }

    double growth = 0;
    for (Offset k = 0; k < columns.size(); ++k) {
      const std::span<const T> solution = x.column(columns.begin + k);
      if (!all_finite_(solution.data(), n_)) return HUGE_VAL;
      if (largest_b[k] > 0)
        growth = std::max(growth, 1.0 * largest_magnitude(solution) / largest_b[k]);
    }
    return growth;
  }

  double checked_greatest_pivot(const Lower& factor) const {
    double greatest = 0;
    for (Index j = 0; j < n_; ++j) {
      if (!(factor(j, j) > 0 && std::isfinite(factor(j, j))))
        throw Error("this is no factor: its entry " + place_name(j, j) +
                    " is not positive and finite");
      greatest = std::max<double>(greatest, factor(j, j));
    }
    return greatest * greatest;
  }

  void require_regular(const Lower& factor) {
    auto loan = spare_factors_.borrow();
    if (!loan->has_value()) loan->emplace(plan_, test_);
    loan->value().load(factor);
    if (const Status status = loan->value().test_singularity(test_); !status)
      throw StatusError(status);
  }

  Index n_;
  const symbolic::DensePlan& plan_;
  numeric::SingularityTest<T> test_;
  const numeric::DenseKernels<T>& kernels_ = numeric::best_dense_kernels<T>();
  bool (*all_finite_)(const T*, Offset) = numeric::best_kernels<T>().all_finite;
  symbolic::Pool<std::optional<numeric::DenseFactor<T>>> spare_factors_;
  numeric::ScratchPool<T> scratch_;
};

}  // namespace symplan
