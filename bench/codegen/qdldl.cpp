// Times QDLDL as OSQP calls it: the matrix is kept in AMD's order, so only vectors are permuted.
#include <stdexcept>

#include "bench/cholesky/qdldl_factor.hpp"
#include "bench/codegen/measure.hpp"

namespace symplan::bench {
namespace {

void measure(const Trial& trial) {
  const Matrix lower = trial.load();
  QdldlFactor factor(lower);
  factor.sort_rows();
  factor.load();
  const auto factorize = [&] {
    if (factor.factorize() < 0) throw std::runtime_error("QDLDL found a zero pivot");
  };
  measure_phases(trial, CONTENDER, lower, factorize,
                 [&](const double* b, double* x) { factor.solve(b, x); });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {}, symplan::bench::measure);
}
