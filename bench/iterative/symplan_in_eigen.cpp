// Times Eigen's ConjugateGradient with symplan's IC(0).
#include <string>

#include <symplan/adapters/eigen_preconditioners.hpp>

#include "bench/iterative/eigen_method.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  using Factor = symplan::eigen::IncompleteCholesky<double, Eigen::Lower>;
  // The settings say who gets the threads, because OpenMP's and ours spin on the same cores.
  return run_trial(argc, argv, {"both", "product", "factor"}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    for (const std::string& setting : trial.settings) {
      Eigen::setNbThreads(setting == "factor" ? 1 : trial.threads);
      const int threads = setting == "product" ? 1 : trial.threads;
      const double seconds = measure_in_eigen<Factor>(
          trial, "symplan in Eigen, threads for " + setting, lower,
          [&](Factor& factor) { factor.setOptions({.threads = threads}); });
      trial.report("symplan", "iteration in Eigen", seconds);
    }
  });
}
