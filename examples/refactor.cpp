// One plan, many factorizations: heat spreads along a rod that conducts better as it warms.
// Each implicit step solves (I + K(u)) u' = u, whose values change and whose pattern does not.
#include <iostream>
#include <vector>

#include <symplan/symplan.hpp>

int main() {
  const int cells = 1001;
  const int steps = 100;

  // Column j holds the diagonal at entry 2j, and the link to the next cell at entry 2j + 1.
  std::vector<int> starts = {0}, rows;
  for (int cell = 0; cell < cells; ++cell) {
    rows.push_back(cell);
    if (cell + 1 < cells) rows.push_back(cell + 1);
    starts.push_back(static_cast<int>(rows.size()));
  }
  const symplan::CholeskyPlan plan = symplan::analyze_cholesky(
      symplan::Pattern::csc(cells, cells, starts, rows),
      {.triangle = symplan::Triangle::lower, .expected_factorizations = steps});
  symplan::Cholesky<double> factor(plan);

  std::vector<double> temperature(cells), conduction(rows.size());
  temperature[cells / 2] = 100;

  for (int step = 1; step <= steps; ++step) {
    conduction[0] = 0;
    for (int cell = 0; cell + 1 < cells; ++cell) {
      const double conductance = 1 + (temperature[cell] + temperature[cell + 1]) / 2;
      conduction[2 * cell] += conductance;
      conduction[2 * cell + 1] = -conductance;
      conduction[2 * cell + 2] = conductance;
    }
    if (symplan::Status status = factor.factorize(conduction, /*shift=*/1); !status) {
      std::cerr << status.message() << '\n';
      return 1;
    }
    factor.solve(temperature, temperature);
    if (step % 20 == 0) std::cout << "step " << step << ": peak " << temperature[cells / 2] << '\n';
  }
}
