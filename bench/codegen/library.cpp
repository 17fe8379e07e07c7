// Times the library's own executor, on one thread.
#include <cmath>

#include "bench/cholesky/symplan_solver.hpp"
#include "bench/codegen/measure.hpp"

namespace symplan::bench {
namespace {

/// The same pattern with a dominant diagonal. Cholesky does on it what L D L^T does on `lower`.
Matrix made_definite(Matrix lower) {
  std::vector<double> sums(lower.size(), 1);
  lower.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    for (const std::int32_t j : {row, column}) sums[j] += std::abs(lower.values[entry]);
  });
  lower.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (row == column) lower.values[entry] = sums[row];
  });
  return lower;
}

void measure(const Trial& trial) {
  Matrix lower = trial.load();
  if (is_indefinite(lower)) lower = made_definite(lower);
  Cholesky<double> factor(plan_for(lower, 1, kManyFactorizations), {.threads = 1});
  const std::size_t size = lower.size();
  measure_phases(
      trial, "library", lower, [&] { require(factor.factorize(lower.values)); },
      [&](const double* b, double* x) { factor.solve(std::span(b, size), std::span(x, size)); });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {}, symplan::bench::measure);
}
