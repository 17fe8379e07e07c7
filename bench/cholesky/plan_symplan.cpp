// Prints what a plan says of itself, without factoring.
#include <map>
#include <string>

#include "bench/cholesky/symplan_solver.hpp"

int main(int argc, char** argv) {
  using namespace symplan;
  using namespace symplan::bench;
  return run_trial(argc, argv, {"automatic", "AMD", "METIS"}, [](const Trial& trial) {
    const std::map<std::string, Ordering> orderings = {
        {"automatic", Ordering::automatic}, {"AMD", Ordering::amd}, {"METIS", Ordering::metis}};
    const Matrix lower = trial.load();
    for (const std::string& setting : trial.settings) {
      const CholeskyPlan plan =
          plan_for(lower, trial.threads, kManyFactorizations, orderings.at(setting));
      const std::string name = setting == "automatic" ? "symplan" : "symplan " + setting;
      trial.report(name, "rows", plan.size());
      trial.report(name, "factor entries", plan.factor_entries());
      trial.report(name, "flops", plan.flops());
      trial.report(name, "bytes", plan.bytes());
      trial.report(name, "factor parallelism", plan.factor_parallelism());
      trial.report(name, "solve parallelism", plan.solve_parallelism());
    }
  });
}
