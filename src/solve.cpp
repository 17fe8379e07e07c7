#include <symplan/solve.hpp>

#include <symplan/cholesky.hpp>

#include "src/checks.hpp"

namespace symplan {

template <Scalar T>
std::vector<T> solve(const SparseMatrix<T>& a, std::span<const std::type_identity_t<T>> b) {
  check_size("rows in b", std::ssize(b), a.rows());
  Cholesky<T> factor(analyze_cholesky(a.pattern(), {.expected_factorizations = 1}));
  if (const Status status = factor.factorize(a); !status) throw Error(status.message());
  std::vector<T> x(b.size());
  factor.solve(b, x);
  return x;
}

template std::vector<double> solve(const SparseMatrix<double>&, std::span<const double>);
template std::vector<float> solve(const SparseMatrix<float>&, std::span<const float>);

}  // namespace symplan
