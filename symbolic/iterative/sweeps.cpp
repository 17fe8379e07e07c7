#include "symbolic/iterative/sweeps.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

constexpr double kEntriesPerThread = 20e3;

// Every valid order gives the same bits, so one thread needs no tasks.
Sweeps::Sweep plan_sweep(const SortedRows& rows, Side side, int threads) {
  const LowerTriangle triangle = lower_triangle_of(rows, side);
  const double task_cycles = threads == 1 ? HUGE_VAL : kSubstitutionTaskCycles;
  return {triangle.rows, plan_substitution(triangle, task_cycles)};
}

// Rows that each need the one before cannot be reordered, and short ones make no blocks.
bool is_thin_chain(const SortedRows& lower) {
  constexpr Offset kLongestMeanRow = 8;
  if (lower.size() == 0 || std::ssize(lower.columns()) > kLongestMeanRow * lower.size())
    return false;
  for (Index row = 1; row < lower.size(); ++row)
    if (lower.length(row) < 2 || lower[row].last(2).front() != row - 1) return false;
  return true;
}

// Only the order of a substitution, with no cells.
Substitution one_by_one(Index rows) {
  Substitution plan;
  plan.schedule = make_schedule({static_cast<float>(rows)}, {});
  plan.cursors = {{}, {.batch = 1, .block = rows}};
  plan.batches = {{.kind = 0, .blocks = rows}};
  plan.unknowns.resize(rows);
  std::iota(plan.unknowns.begin(), plan.unknowns.end(), 0);
  return plan;
}

}  // namespace

Sweeps plan_sweeps(const MatrixRows& matrix, Array<Index> order, bool is_symmetric, int threads) {
  Sweeps plan;
  plan.number = inverse_of(order);
  plan.order = std::move(order);
  const auto half = [&] { return matrix.supplying_half(); };
  const Side side = matrix.supplying_side();
  std::optional<SortedRows> upper;  // as the backward sweep reads it, unless L must be transposed
  if (!is_symmetric) {
    const SortedRows whole =
        plan.order.empty() ? matrix.whole() : renumbered(matrix.whole(), plan.order);
    plan.lower = half_of(whole, Side::left);
    plan.upper = half_of(whole, Side::right);
    upper = plan.upper.with_sources();
  } else if (!plan.order.empty()) {
    plan.lower = half_of(renumbered(mirrored(half(), side), plan.order), Side::left);
  } else if (side == Side::left) {
    plan.lower = half();
  } else {
    upper = half();
    Transposition turned = transposition_of(*upper);
    plan.lower = turned.rows;
    upper = upper->with_sources(std::move(turned.places));
  }

  plan.is_thin_chain = is_symmetric && is_thin_chain(plan.lower);
  if (plan.is_thin_chain) {
    plan.forward.substitution = one_by_one(plan.lower.size());
    return plan;
  }

  const SortedRows lower = plan.lower.with_sources();
  const double useful = static_cast<double>(lower.columns().size()) / kEntriesPerThread;
  side_by_side(
      usable_threads(useful, threads),
      [&] {
        plan.backward = plan_sweep(upper ? *upper : transposed(lower), Side::right, threads);
        upper.reset();
      },
      [&] { plan.forward = plan_sweep(lower, Side::left, threads); });
  return plan;
}

}  // namespace symplan::symbolic
