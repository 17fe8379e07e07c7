#include "bench/support/blas.hpp"
#include "bench/support/environment.hpp"

namespace symplan::bench {

std::string blas_name() { return "OpenBLAS"; }

void start_blas(const Trial& trial) {
  restart_with({{"OPENBLAS_NUM_THREADS", std::to_string(trial.threads)},
                // OpenBLAS has its own threads, and OpenMP's would spin on the same cores.
                {"OMP_NUM_THREADS", "1"},
                // Some machines set these for old versions, and so pin slower kernels.
                {"OPENBLAS_CORETYPE", std::nullopt},
                {"OPENBLAS_L2_SIZE", std::nullopt}},
               trial.command_line);
}

}  // namespace symplan::bench
