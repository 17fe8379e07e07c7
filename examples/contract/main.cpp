// From index arrays to solutions: a pattern, a plan, a factor.
#include <cmath>
#include <iostream>
#include <vector>

#include <symplan/symplan.hpp>

using namespace symplan;

int main() {
  // The lower triangle of  4 -1  0
  //                       -1  4 -1
  //                        0 -1  4
  const int n = 3;
  const std::vector<int> starts = {0, 2, 4, 5};
  const std::vector<int> indices = {0, 1, 1, 2, 2};
  const std::vector<double> values = {4, -1, 4, -1, 4};

  const Pattern pattern = Pattern::csc(n, n, starts, indices);
  AnalysisOptions options;
  options.triangle = Triangle::lower;
  const CholeskyPlan plan = analyze_cholesky(pattern, options);
  std::cout << "L has " << plan.factor_entries() << " entries\n";

  Cholesky<double> factor(plan, {.threads = 1});
  if (Status status = factor.factorize(values); !status) {
    std::cerr << status.message() << '\n';
    return 1;
  }

  const std::vector<double> b = {2, 4, 10};
  std::vector<double> x(n);
  factor.solve(b, x);
  std::cout << "x = " << x[0] << ' ' << x[1] << ' ' << x[2] << '\n';

  // Many right-hand sides lie one after the other.
  const int columns = 16;
  std::vector<double> many_b, many_x(n * columns);
  for (int column = 0; column < columns; ++column) many_b.insert(many_b.end(), b.begin(), b.end());
  factor.solve(MatrixView<const double>(many_b.data(), n, columns),
               MatrixView<double>(many_x.data(), n, columns));

  // Every solution is (1, 2, 3).
  double error = 0;
  for (int i = 0; i < n; ++i) error += std::abs(x[i] - (i + 1));
  for (int i = 0; i < n * columns; ++i) error += std::abs(many_x[i] - (i % n + 1));
  return error < 1e-12 ? 0 : 1;
}
