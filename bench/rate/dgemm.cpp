// Times dgemm, of OpenBLAS or of MKL, for each flop. It does not read the input.
#include "bench/support/blas.hpp"

extern "C" void dgemm_(const char* form_of_a, const char* form_of_b, const int* rows,
                       const int* columns, const int* depth, const double* alpha, const double* a,
                       const int* a_stride, const double* b, const int* b_stride,
                       const double* beta, double* c, const int* c_stride, std::size_t a_length,
                       std::size_t b_length);

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    start_blas(trial);
    for (const int n : {480, 1920}) {
      const std::vector<double> a = random_vector(std::size_t{1} * n * n);
      std::vector<double> c(a.size());
      const double one = 1;
      const double seconds = fastest(trial.effort("flop"), [&] {
        dgemm_("N", "T", &n, &n, &n, &one, a.data(), &n, a.data(), &n, &one, c.data(), &n, 1, 1);
      });
      trial.report(blas_name() + ", n = " + std::to_string(n), "flop", seconds / (2.0 * n * n * n));
    }
  });
}
