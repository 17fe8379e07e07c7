// Factors a matrix that CSparse assembled, reading its values where they lie.
#include <iostream>
#include <vector>

#include <symplan/adapters/csparse.hpp>
#include <symplan/symplan.hpp>

int main() {
  const int n = 5;
  cs_di* triplets = cs_di_spalloc(n, n, 1, /*values=*/1, /*triplet=*/1);
  for (int i = 0; i < n; ++i) {
    cs_di_entry(triplets, i, i, 2);
    if (i > 0) cs_di_entry(triplets, i - 1, i, -1);
  }
  cs_di* upper = cs_di_compress(triplets);
  cs_di_spfree(triplets);

  const symplan::csparse::View a(*upper);
  symplan::Cholesky<double> factor(
      symplan::analyze_cholesky(a.pattern(), {.triangle = symplan::Triangle::upper}));
  const symplan::Status status = factor.factorize(a.values());
  cs_di_spfree(upper);
  if (!status) {
    std::cerr << status.message() << '\n';
    return 1;
  }

  std::vector<double> x(n, 1);
  factor.solve(x, x);
  for (const double value : x) std::cout << value << '\n';
}
