// Times CSparse's cs_lsolve and cs_spsolve.
#include <cs.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "bench/triangular/measure.hpp"

namespace symplan::bench {
namespace {

cs_di view(std::int32_t rows, Matrix& columns) {
  return {.nzmax = columns.starts.back(),
          .m = rows,
          .n = columns.size(),
          .p = columns.starts.data(),
          .i = columns.rows.data(),
          .x = columns.values.data(),
          .nz = -1};
}

/// The workspaces are reused, and x stays scattered in one of them, as CSparse leaves it.
void time_spsolve(TriangularRace& race, cs_di& lower, const SparseProblem& problem) {
  Matrix column{
      {0, static_cast<std::int32_t>(problem.b_rows.size())}, problem.b_rows, problem.b_values};
  const cs_di b = view(lower.n, column);
  std::vector<std::int32_t> stack(2 * lower.n);
  std::vector<double> x = unwritten_vector(lower.n);
  std::int32_t top = 0;

  const auto solve = [&] {
    top = cs_di_spsolve(&lower, &b, 0, stack.data(), x.data(), /*pinv=*/nullptr, /*lo=*/1);
  };
  race.time_sparse("one call", problem, solve, [&] {
    const auto rows = std::span(stack).subspan(top, lower.n - top);
    std::vector<double> values(rows.size());
    std::transform(rows.begin(), rows.end(), values.begin(), [&](auto row) { return x[row]; });
    return std::pair(rows, values);
  });
}

void run(const Trial& trial) {
  TriangularRace race(trial, "CSparse");
  Matrix columns = race.lower();  // cs_spsolve keeps its marks in the matrix.
  cs_di lower = view(columns.size(), columns);

  race.time_dense([&](std::span<const double> b, std::span<double> x) {
    std::copy(b.begin(), b.end(), x.begin());
    cs_di_lsolve(&lower, x.data());
  });
  if (trial.wants("one-call"))
    for (const int percent : kReachPercents)
      time_spsolve(race, lower, sparse_problem(columns, percent));
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"solve", "one-call", "subnormal"}, run);
}
