// Times symplan, through its public interface, with every check on.
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <symplan/triangular_solver.hpp>

#include "bench/support/require.hpp"
#include "bench/triangular/measure.hpp"

namespace symplan::bench {
namespace {

using Solver = TriangularSolver<double>;

/// `compressed` is Pattern::csr or Pattern::csc, whichever the arrays are.
Solver analyze(const Trial& trial, decltype(Pattern::csr) compressed, const Matrix& arrays) {
  const Pattern pattern = compressed(arrays.size(), arrays.size(), arrays.starts, arrays.rows);
  return Solver(
      analyze_triangular(pattern, {.triangle = Triangle::lower, .threads = trial.threads}),
      {.threads = trial.threads});
}

void time_reach(TriangularRace& race, const Solver& solver, const SparseProblem& problem) {
  const ReachPlan reach = analyze_reach(solver.plan(), problem.b_rows);
  std::vector<double> x = unwritten_vector(reach.rows().size());
  race.time_sparse(
      "reach", problem, [&] { solver.solve(reach, problem.b_values, x); },
      [&] { return std::pair(reach.rows(), x); });
}

void time_one_call(TriangularRace& race, const Solver& solver, const SparseProblem& problem) {
  SparseVector<double> x;
  race.time_sparse(
      "one call", problem, [&] { solver.solve_sparse(problem.b_rows, problem.b_values, x); },
      [&] { return x; });
}

void run(const Trial& trial) {
  TriangularRace race(trial, "symplan");
  const Matrix& columns = race.lower();
  const Matrix rows = transposed(columns);

  std::optional<Solver> by_rows, by_columns;
  const auto plan = [&] { by_rows = analyze(trial, Pattern::csr, rows); };
  const auto plan_and_fill = [&] {
    plan();
    require(by_rows->set_values(rows.values));
  };
  const auto time_analysis = [&](const std::string& phase, auto work) {
    race.report(phase, fastest(trial.effort(phase, 2), work, [&] { by_rows.reset(); }));
  };
  if (trial.wants("analysis")) {
    time_analysis("analysis without values", plan);
    time_analysis("analysis", plan_and_fill);
  } else {
    plan_and_fill();
  }
  race.time_dense([&](std::span<const double> b, std::span<double> x) { by_rows->solve(b, x); });

  if (trial.wants("one-call")) {
    by_columns = analyze(trial, Pattern::csc, columns);
    require(by_columns->set_values(columns.values));
  }
  if (trial.wants("reach") || by_columns)
    for (const int percent : kReachPercents) {
      const SparseProblem problem = sparse_problem(columns, percent);
      if (trial.wants("reach")) time_reach(race, *by_rows, problem);
      if (by_columns) time_one_call(race, *by_columns, problem);
    }
  race.report("backward error", race.backward_error());
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"solve", "analysis", "reach", "one-call", "subnormal"}, run);
}
