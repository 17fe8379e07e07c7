// Times symplan's conjugate gradients with IC(0), through its public interface.
#include <memory>

#include <symplan/iterative.hpp>
#include <symplan/preconditioners.hpp>

#include "bench/iterative/measure.hpp"
#include "bench/support/require.hpp"

namespace symplan::bench {
namespace {

class SymplanMethod : public Method {
 public:
  SymplanMethod(const Matrix& lower, int threads)
      : threads_(threads),
        pattern_(Pattern::csc(lower.size(), lower.size(), lower.starts, lower.rows)),
        product_(pattern_, {.threads = threads, .triangle = Triangle::lower}),
        factor_(pattern_, {.threads = threads, .triangle = Triangle::lower}) {
    require(product_.set_values(lower.values));
    require(factor_.factorize(lower.values));
  }

  std::int64_t solve(std::span<const double> b, std::span<double> x, double tolerance) override {
    const IterativeResult result = conjugate_gradients(
        product_, factor_, b, x,
        {.threads = threads_, .tolerance = tolerance, .max_iterations = kMaxIterations});
    require(result);
    return result.iterations;
  }

 private:
  int threads_;
  Pattern pattern_;
  MatrixProduct<double> product_;
  IncompleteCholesky<double> factor_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    measure_method(trial, "symplan", lower,
                   [&] { return std::make_unique<SymplanMethod>(lower, trial.threads); });
  });
}
