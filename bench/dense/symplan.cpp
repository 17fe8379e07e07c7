// Times DenseCholesky, through its public interface, with every check on.
#include <symplan/dense_cholesky.hpp>

#include "bench/dense/measure.hpp"
#include "bench/support/require.hpp"

int main(int argc, char** argv) {
  using namespace symplan;
  using namespace symplan::bench;
  return run_trial(argc, argv, kTriangles, [](const Trial& trial) {
    DenseProblem problem(trial);
    const int n = problem.size();
    std::vector<Status> statuses(problem.count());
    for (const std::string& triangle : trial.settings) {
      const bool is_lower = triangle == "lower";
      DenseCholesky<double> cholesky(
          n, {.threads = trial.threads, .triangle = is_lower ? Triangle::lower : Triangle::upper});
      const double seconds = problem.measure(is_lower ? "symplan" : "symplan upper", triangle, [&] {
        if (!problem.is_batch()) {
          for (std::int64_t k = 0; k < problem.count(); ++k)
            require(cholesky.factorize({problem.matrix(k), n, n}));
        } else if (cholesky.factorize_batch({problem.matrix(0), n, n * problem.count()},
                                            statuses)) {
          for (const Status status : statuses) require(status);
        }
      });
      if (is_lower && problem.is_batch()) trial.report("symplan", "batch, compact", seconds);
    }
  });
}
