// Times symplan.
#include <memory>

#include "bench/cholesky/symplan_solver.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    measure_times(
        trial, "symplan", lower,
        [&] { return std::make_unique<SymplanSolver>(lower, trial.threads, 1); },
        [&] { return std::make_unique<SymplanSolver>(lower, trial.threads, kManyFactorizations); });
  });
}
