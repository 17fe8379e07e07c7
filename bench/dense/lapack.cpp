// Times dpotrf, of OpenBLAS or of MKL.
#include "bench/dense/measure.hpp"
#include "bench/support/blas.hpp"

extern "C" void dpotrf_(const char* triangle, const int* size, double* a, const int* stride,
                        int* info, std::size_t triangle_length);

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, kTriangles, [](const Trial& trial) {
    start_blas(for_blas(trial));
    DenseProblem problem(trial);
    const int n = problem.size();
    for (const std::string& triangle : trial.settings) {
      const char letter = triangle == "lower" ? 'L' : 'U';
      const auto factor = [&](std::int64_t k) {
        int info = 0;
        dpotrf_(&letter, &n, problem.matrix(k), &n, &info, 1);
      };
      problem.measure(blas_name() + ' ' + triangle, triangle, [&] {
        if (problem.is_batch()) {
#pragma omp parallel for num_threads(trial.threads)
          for (std::int64_t k = 0; k < problem.count(); ++k) factor(k);
        } else {
          for (std::int64_t k = 0; k < problem.count(); ++k) factor(k);
        }
      });
    }
  });
}
