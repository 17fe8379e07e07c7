// Times Eigen's ConjugateGradient with its own IncompleteCholesky.
#include <string>

#include "bench/iterative/eigen_method.hpp"

namespace symplan::bench {
namespace {

template <class Ordering>
void measure(const Trial& trial, const std::string& setting, const Matrix& lower) {
  if (!trial.wants(setting)) return;
  using Factor = Eigen::IncompleteCholesky<double, Eigen::Lower, Ordering>;
  const std::string contender = "Eigen " + setting;
  trial.report(contender, "iteration in Eigen", measure_in_eigen<Factor>(trial, contender, lower));
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"natural", "AMD"}, [](const Trial& trial) {
    Eigen::setNbThreads(trial.threads);
    const Matrix lower = trial.load();
    measure<Eigen::NaturalOrdering<int>>(trial, "natural", lower);
    measure<Eigen::AMDOrdering<int>>(trial, "AMD", lower);
  });
}
