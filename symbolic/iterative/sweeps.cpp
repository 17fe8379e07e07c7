#include "symbolic/iterative/sweeps.hpp"

#include <algorithm>

#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kEntriesPerThread = 20e3;

RowSchedule elimination_schedule(const SortedRows& lower, int threads) {
  // Every valid order gives the same bits, and one thread needs no levels to find one.
  if (threads == 1) return in_one_task(lower.size(), 1);

  Array<RowBlock> rows(lower.size());
  for (Index row = 0; row < lower.size(); ++row) rows[row] = single_row(lower, row);
  // An entry costs a division, and a pass over an earlier row.
  const double mean_length =
      static_cast<double>(lower.columns().size()) / std::max(lower.size(), 1);
  return schedule_rows(rows, 6 + 2 * mean_length);
}

Sweeps::Sweep plan_sweep(const SortedRows& rows, Side side) {
  const LowerTriangle triangle = lower_triangle_of(rows, side);
  return {triangle, plan_substitution(triangle)};
}

}  // namespace

Sweeps plan_sweeps(const MatrixRows& matrix, Array<Index> order, bool is_symmetric, int threads) {
  Sweeps plan{};
  plan.is_symmetric = is_symmetric;
  plan.number = inverse_of(order);
  plan.order = std::move(order);
  if (is_symmetric) {
    plan.lower = plan.upper = matrix.symmetric_lower(plan.order);
  } else {
    const SortedRows whole =
        plan.order.empty() ? matrix.whole() : renumbered(matrix.whole(), plan.order);
    plan.lower = half_of(whole, Side::left);
    plan.upper = half_of(whole, Side::right);
  }

  const SortedRows lower = plan.lower.in_own_places(), upper = plan.upper.in_own_places();
  const double useful = static_cast<double>(lower.columns().size()) / kEntriesPerThread;
  side_by_side(
      usable_threads(useful, threads),
      [&] { plan.backward = plan_sweep(is_symmetric ? transposed(upper) : upper, Side::right); },
      [&] { plan.forward = plan_sweep(lower, Side::left); },
      [&] { plan.elimination = elimination_schedule(lower, threads); });
  return plan;
}

}  // namespace symplan::symbolic
