// Times Eigen's fixed sizes. Its kernel is called directly, which spares LLT's copy and its norm.
#include <Eigen/Cholesky>

#include "bench/dense/measure.hpp"

namespace symplan::bench {
namespace {

template <int N>
void measure_if_of_size(const Trial& trial, DenseProblem& problem) {
  if (problem.size() != N) return;
  problem.measure("Eigen fixed size", "lower", [&] {
#pragma omp parallel for num_threads(trial.threads)
    for (std::int64_t k = 0; k < problem.count(); ++k) {
      Eigen::Map<Eigen::Matrix<double, N, N>> matrix(problem.matrix(k));
      Eigen::internal::llt_inplace<double, Eigen::Lower>::unblocked(matrix);
    }
  });
}

template <int... Sizes>
void measure_sizes(const Trial& trial) {
  DenseProblem problem(trial);
  (measure_if_of_size<Sizes>(trial, problem), ...);
}

}  // namespace
}  // namespace symplan::bench

// Each size is compiled by itself. At others, Eigen reports nothing.
int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, measure_sizes<3, 4, 6, 8, 12, 16, 24, 32>);
}
