// Measures symplan's peak memory, and leaves its ordering for CHOLMOD to be measured on.
#include "bench/cholesky/symplan_solver.hpp"
#include "bench/support/snapshot.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    SymplanSolver solver(lower, trial.threads, kManyFactorizations);
    measure_memory(trial, "symplan", lower, solver);
    trial.report("symplan", "factor entries", solver.plan().factor_entries());
    if (!trial.permutation_file.empty())
      write_indices(open_file(trial.permutation_file, "wb").get(), solver.plan().permutation());
  });
}
