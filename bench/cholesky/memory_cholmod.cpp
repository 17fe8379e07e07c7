// Measures the peak memory of supernodal CHOLMOD on the ordering that memory_symplan left.
#include <stdexcept>

#include "bench/cholesky/cholmod_solver.hpp"
#include "bench/support/blas.hpp"
#include "bench/support/snapshot.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    start_blas(trial);
    if (trial.permutation_file.empty()) throw std::runtime_error("--permutation is required");

    constexpr auto kMethod = CholmodSolver::Method::supernodal;
    const Matrix half = CholmodSolver::best_triangle(kMethod, trial.load());
    auto permutation = read_indices(open_file(trial.permutation_file, "rb").get());
    if (std::ssize(permutation) != half.size())
      throw std::runtime_error("the permutation belongs to another matrix");

    CholmodSolver solver(half, kMethod, CHOLMOD_GIVEN, permutation.data());
    measure_memory(trial, "CHOLMOD", half, solver);
    trial.report("CHOLMOD", "factor entries", solver.factor_entries());
  });
}
