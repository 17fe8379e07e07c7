// Times a refactorization, for each of the plan's flops. Padding and assembly count as none.
#include "bench/cholesky/symplan_solver.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    SymplanSolver solver(lower, trial.threads, kManyFactorizations);
    const double seconds = fastest(trial.effort("flop"), [&] { solver.factorize(); });

    const std::vector<double> b = random_vector(lower.size());
    std::vector<double> x = unwritten_vector(b.size());
    solver.solve(b, x, 1);
    checked_backward_error(lower, Shape::symmetric, x, b);
    trial.report("symplan", "flop", seconds / solver.plan().flops());
  });
}
