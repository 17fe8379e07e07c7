#include <symplan/solve.hpp>

#include <symplan/cholesky.hpp>
#include <symplan/ldlt.hpp>
#include <symplan/status_error.hpp>

#include "src/checks.hpp"

namespace symplan {

template <Scalar T>
std::vector<T> solve(const SparseMatrix<T>& a, std::span<const std::type_identity_t<T>> b) {
  check_size("rows in b", std::ssize(b), a.rows());
  const CholeskyPlan plan = analyze_cholesky(a.pattern(), {.expected_factorizations = 1});
  std::vector<T> x(b.size());
  const auto solve_with = [&](Factorization<T>&& factor) {
    const Status status = factor.factorize(a);
    if (status) factor.solve(b, x);
    return status;
  };
  Status status = solve_with(Cholesky<T>(plan));
  if (calls_for_ldlt(status)) status = solve_with(Ldlt<T>(plan));
  if (!status) throw StatusError(status);
  return x;
}

template std::vector<double> solve(const SparseMatrix<double>&, std::span<const double>);
template std::vector<float> solve(const SparseMatrix<float>&, std::span<const float>);

}  // namespace symplan
