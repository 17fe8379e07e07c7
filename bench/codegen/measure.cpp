#include "bench/codegen/measure.hpp"

#include "bench/support/clock.hpp"

namespace symplan::bench {

bool is_indefinite(const Matrix& lower) {
  std::int32_t positive = 0;
  lower.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (row == column && lower.values[entry] > 0) ++positive;
  });
  return positive < lower.size();
}

void measure_phases(const Trial& trial, const std::string& contender, const Matrix& lower,
                    const std::function<void()>& factorize,
                    const std::function<void(const double* b, double* x)>& solve) {
  const std::vector<double> b = random_vector(lower.size());
  std::vector<double> x = unwritten_vector(b.size());
  const double refactor = fastest_call(trial.effort("refactor"), factorize);
  const double one_solve = fastest_call(trial.effort("solve"), [&] { solve(b.data(), x.data()); });
  // Without pivoting, L D L^T loses some digits, and its users win them back by refinement.
  if (is_indefinite(lower)) {
    std::vector<double> correction = unwritten_vector(b.size());
    solve(residual(lower, Shape::symmetric, x, b).data(), correction.data());
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += correction[i];
  }
  trial.report(contender, "backward error", checked_backward_error(lower, Shape::symmetric, x, b));
  trial.report(contender, "refactor", refactor);
  trial.report(contender, "solve", one_solve);
}

}  // namespace symplan::bench
