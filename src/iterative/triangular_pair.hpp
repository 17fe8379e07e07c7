// What the preconditioners of the form M = L U have in common. L has a unit diagonal.
#pragma once

#include <symplan/triangular_solver.hpp>

#include "numeric/iterative/chunks.hpp"
#include "numeric/iterative/incomplete_rows.hpp"
#include "src/iterative/approximation.hpp"
#include "symbolic/iterative/sweep_order.hpp"

namespace symplan::iterative {

template <class T>
class TriangularPair : public Approximation<T> {
 public:
  void solve(std::span<const T> b, std::span<T> x) const final {
    if (order_.empty()) return substitute(b, x);
    check_finite_b(b);
    scratch_.lend(b.size(), [&](std::span<T> scratch) {
      const std::span<T> ordered = scratch.first(b.size());
      chunks_.for_each([&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) ordered[row] = b[order_[row]];
      });
      substitute(ordered, ordered);
      chunks_.for_each([&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row) x[row] = ordered[number_[row]];
      });
    });
  }

 protected:
  /// If `symmetric`, U is stored transposed on L's pattern, and upper_rows() are L's.
  TriangularPair(const Pattern& pattern, SweepOptions options, bool symmetric)
      : Approximation<T>(pattern, options),
        threads_(options.threads),
        order_(symbolic::sweep_order(pattern, options.triangle, options.ordering)),
        number_(symbolic::inverse_of(order_)),
        lower_(symbolic::sorted_rows(
            pattern,
            symmetric && options.triangle == Triangle::both ? Triangle::lower : options.triangle,
            {.upper = false}, order_)),
        upper_(symmetric ? std::nullopt
                         : std::optional(symbolic::sorted_rows(pattern, options.triangle,
                                                               {.lower = false}, order_))),
        l_values_(lower_.columns.items.size()),
        u_values_(upper_rows().columns.items.size()),
        diagonal_(pattern.rows()),
        tasks_(symbolic::elimination_schedule(lower_, threads_)),
        runner_scratch_(numeric::runner_scratch_bytes(tasks_.schedule)),
        forward_(analyze_triangular(
                     pattern_of(lower_),
                     {.triangle = Triangle::lower, .threads = threads_, .unit_diagonal = true}),
                 {threads_}),
        backward_(analyze_triangular(symmetric ? forward_.plan().pattern() : pattern_of(*upper_),
                                     {.triangle = symmetric ? Triangle::lower : Triangle::upper,
                                      .threads = threads_,
                                      .transposed = symmetric}),
                  {threads_}),
        chunks_(pattern.rows(), 3, threads_) {}

  numeric::TriangleRows<T> l() const { return view_of(lower_, l_values_); }
  numeric::TriangleRows<T> u() const { return view_of(upper_rows(), u_values_); }
  T pivot(Index row) const { return u_values_.data()[upper_ ? u().first(row) : u().last(row)]; }
  /// A's own, as of the last load().
  T diagonal(Index row) const { return diagonal_[row]; }

  /// Copies A's entries to the places of L and U. Fails on a zero diagonal.
  Status load(std::span<const T> values) {
    Status status = this->input.fill(upper_rows().values, values, u_values_.data());
    if (status && upper_) status = this->input.fill(lower_.values, values, l_values_.data());
    if (!status) return status;
    for (Index row = 0; row < this->input.size(); ++row) diagonal_[row] = pivot(row);
    return find_fault(StatusCode::zero_diagonal, [&](Index row) { return diagonal(row) == 0; });
  }

  /// Calls compute(row, dense) once the rows that it needs are done. `dense` is the worker's own.
  template <class Compute>
  void eliminate(const Compute& compute) {
    const int workers = numeric::workers_for(tasks_.schedule, threads_);
    const std::size_t size = this->input.size();
    dense_rows_.ensure(workers * size);
    const auto body = [&](Index task, int worker) {
      for (const Index row : tasks_.rows[task]) compute(row, dense_rows_.data() + worker * size);
    };
    numeric::run({tasks_.schedule, workers, runner_scratch_.span(), body});
  }

  /// The first row in the plan's order that is faulty.
  template <class IsFaulty>
  Status find_fault(StatusCode code, const IsFaulty& is_faulty) const {
    for (Index row = 0; row < this->input.size(); ++row)
      if (is_faulty(row)) return fault_at(code, row);
    return {};
  }

  /// Hands L and U to their solvers, which refuse any entry that has overflowed.
  Status finish() {
    Status status = forward_.set_values(l_values_.span());
    if (status) status = backward_.set_values(u_values_.span());
    return status ? status
                  : fault_at(StatusCode::breakdown, std::min(status.row(), status.column()));
  }

 private:
  static Pattern pattern_of(const symbolic::SortedRows& rows) {
    const symbolic::Lists<Index>& columns = rows.columns;
    return Pattern::csr(columns.size(), columns.size(), columns.starts, columns.items);
  }

  static numeric::TriangleRows<T> view_of(const symbolic::SortedRows& rows,
                                          const numeric::Buffer<T>& values) {
    return {rows.columns.starts.data(), rows.columns.items.data(), values.data()};
  }

  const symbolic::SortedRows& upper_rows() const { return upper_ ? *upper_ : lower_; }

  Status fault_at(StatusCode code, Index row) const {
    const Index unknown = order_.empty() ? row : order_[row];
    return {code, unknown, unknown};
  }

  void substitute(std::span<const T> b, std::span<T> x) const {
    forward_.solve(b, x);
    backward_.solve(x, x);
  }

  int threads_;
  std::vector<Index> order_, number_;  // inverse to each other; empty for the caller's order
  symbolic::SortedRows lower_;
  std::optional<symbolic::SortedRows> upper_;
  numeric::Buffer<T> l_values_, u_values_;
  std::vector<T> diagonal_;
  symbolic::RowSchedule tasks_;
  numeric::Buffer<std::byte> runner_scratch_;
  numeric::Buffer<T> dense_rows_;
  TriangularSolver<T> forward_, backward_;
  numeric::Chunks chunks_;
  mutable numeric::ScratchPool<T> scratch_;
};

}  // namespace symplan::iterative
