// Times CHOLMOD.
#include <memory>
#include <string>
#include <vector>

#include "bench/cholesky/cholmod_solver.hpp"
#include "bench/support/blas.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  using Method = CholmodSolver::Method;
  const std::vector<std::string> settings = {"supernodal AMD", "supernodal METIS", "simplicial AMD",
                                             "simplicial METIS"};
  return run_trial(argc, argv, settings, [](const Trial& trial) {
    start_blas(trial);
    for (const std::string& setting : trial.settings) {
      const Method method =
          setting.starts_with("supernodal") ? Method::supernodal : Method::simplicial;
      const int ordering = setting.ends_with("AMD") ? CHOLMOD_AMD : CHOLMOD_METIS;
      std::string name = "CHOLMOD " + setting;
      if (method == Method::supernodal) name += " " + blas_name();

      const Matrix half = CholmodSolver::best_triangle(method, trial.load());
      measure_times(trial, name, half,
                    [&] { return std::make_unique<CholmodSolver>(half, method, ordering); });
    }
  });
}
