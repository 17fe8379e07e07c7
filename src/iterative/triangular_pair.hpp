// What the preconditioners of the form M = L U have in common.
#pragma once

#include "numeric/iterative/chunks.hpp"
#include "numeric/iterative/incomplete_rows.hpp"
#include "numeric/triangular.hpp"
#include "src/iterative/approximation.hpp"
#include "symbolic/iterative/sweep_order.hpp"
#include "symbolic/iterative/sweeps.hpp"

namespace symplan::iterative {

template <class T>
class TriangularPair : public Approximation<T> {
 public:
  void solve(std::span<const T> b, std::span<T> x) const final {
    // A b that is not finite always spoils x, so it is sought beforehand only if it would be lost.
    if (b.data() == x.data()) check_finite(one_column(b));
    if (plan_.order.empty() ? substitute(b, x) : substitute_in_order(b, x)) return;
    if (b.data() != x.data()) check_finite(one_column(b));
    throw_overflow();
  }

 protected:
  TriangularPair(const Pattern& pattern, SweepOptions options, bool symmetric)
      : Approximation<T>(pattern, options),
        threads_(options.threads),
        plan_(symbolic::plan_sweeps(
            this->input.rows(), symbolic::sweep_order(pattern, options.triangle, options.ordering),
            symmetric, threads_)),
        l_values_(plan_.lower.columns().size(), numeric::Contents::any),
        u_values_(plan_.upper.columns().size(), numeric::Contents::any),
        runner_scratch_(numeric::runner_scratch_bytes(elimination().schedule)),
        forward_(plan_.forward.substitution, plan_.forward.rows, threads_),
        backward_(plan_.backward.substitution, plan_.backward.rows, threads_),
        chunks_(count_of(plan_.order), 3, threads_) {}

  numeric::TriangleRows<T> l() const { return view_of(plan_.lower, l_values_); }
  numeric::TriangleRows<T> u() const { return view_of(plan_.upper, u_values_); }
  /// A's own.
  T diagonal(Index row) const { return this->input.value(plan_.lower.source(l().last(row))); }

  /// Copies A's entries to the places of L and U.
  void load() {
    this->input.gather(plan_.lower, l_values_.data());
    this->input.gather(plan_.upper, u_values_.data());
  }

  /// Each of its tasks has rows that need only each other and those of the tasks before.
  const symbolic::Substitution& elimination() const { return plan_.forward.substitution; }

  /// Calls compute(task, dense), where `dense` is the worker's own, with `width` numbers a row.
  template <class Compute>
  void eliminate(int width, const Compute& compute) {
    const symbolic::Schedule& schedule = elimination().schedule;
    const std::size_t size = this->input.size();
    // Where a solve reads an entry, this divides and passes over an earlier row.
    const double scale = 4 + static_cast<double>(l_values_.size()) / std::max<double>(size, 1);
    const int workers = numeric::workers_for(schedule, threads_, scale);
    dense_rows_.ensure(workers * size * width);
    const auto body = [&](Index task, int worker) {
      compute(task, dense_rows_.data() + worker * size * width);
    };
    numeric::run({schedule, workers, runner_scratch_.span(), body});
  }

  /// The first row in the plan's order that is faulty.
  template <class IsFaulty>
  Status find_fault(StatusCode code, const IsFaulty& is_faulty) const {
    for (Index row = 0, size = this->input.size(); row < size; ++row)
      if (is_faulty(row)) return fault_at(code, row);
    return {};
  }

  Status find_zero_diagonal() const {
    return find_fault(StatusCode::zero_diagonal, [&](Index row) { return diagonal(row) == 0; });
  }

  Status fault_at(StatusCode code, Index row) const {
    const Index unknown = plan_.order.empty() ? row : plan_.order[row];
    return {code, unknown, unknown};
  }

  bool is_thin_chain() const { return plan_.is_thin_chain; }
  numeric::Substituter<T>& forward() { return forward_; }
  numeric::Substituter<T>& backward() { return backward_; }

 private:
  static numeric::TriangleRows<T> view_of(const symbolic::SortedRows& rows,
                                          const numeric::Buffer<T>& values) {
    return {rows.starts().data(), rows.columns().data(), values.data()};
  }

  // These return whether x is finite.
  bool substitute(std::span<const T> b, std::span<T> x) const {
    if (plan_.is_thin_chain)
      return numeric::solve_chain(l(), symbolic::count_of(b), b.data(), x.data());
    forward_.solve_unchecked(one_column(b), one_column(x));
    return backward_.solve(one_column(x), one_column(x));
  }

  bool substitute_in_order(std::span<const T> b, std::span<T> x) const {
    bool finite = false;
    scratch_.lend(b.size(), [&](std::span<T> scratch) {
      const std::span<T> ordered = scratch.first(b.size());
      chunks_.for_each([&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) ordered[row] = b[plan_.order[row]];
      });
      finite = substitute(ordered, ordered);
      if (!finite) return;
      chunks_.for_each([&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) x[row] = ordered[plan_.number[row]];
      });
    });
    return finite;
  }

  int threads_;
  symbolic::Sweeps plan_;
  numeric::Buffer<T> l_values_, u_values_;
  numeric::Buffer<std::byte> runner_scratch_;
  numeric::Buffer<T> dense_rows_;
  numeric::Substituter<T> forward_, backward_;
  numeric::Chunks chunks_;
  mutable numeric::ScratchPool<T> scratch_;
};

}  // namespace symplan::iterative
