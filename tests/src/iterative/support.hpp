// Matrices and shorthands for the tests of preconditioners and iterative methods.
#pragma once

#include "tests/support/checks.hpp"
#include "tests/support/grids.hpp"

namespace symplan::testing {

template <class T = double>
SparseMatrix<T> whole_grid(const char* name) {
  const SparseMatrix lower = generated_matrix(name);
  return compress<T>(lower.rows(), in_triangle(entries_of(lower), Triangle::both));
}

/// The same diagonal, with weaker entries above it.
template <class T>
SparseMatrix<T> made_unsymmetric(const SparseMatrix<T>& a) {
  Entries entries = entries_of(a);
  for (Entry& entry : entries)
    if (entry.row < entry.column) entry.value *= 0.25;
  return compress<T>(a.rows(), entries);
}

template <template <class> class Kind, class Options = SweepOptions, class T>
Kind<T> factorized(const SparseMatrix<T>& a, Options options = {}) {
  Kind<T> preconditioner(a.pattern(), options);
  const Status status = preconditioner.factorize(a);
  REQUIRE_MESSAGE(status, status.message());
  return preconditioner;
}

/// Checks too that a solve in place gives the same bits.
template <class T>
std::vector<T> applied(const Preconditioner<T>& preconditioner, std::vector<T> b) {
  std::vector<T> x(b.size());
  preconditioner.solve(b, x);
  preconditioner.solve(b, b);
  CHECK(x == b);
  return x;
}

template <class T>
std::vector<double> times(const SparseMatrix<T>& a, const std::vector<T>& x) {
  std::vector<double> y(x.size());
  for (const auto [row, column, value] : entries_of(a)) y[row] += value * x[column];
  return y;
}

/// |u - v| / |v|.
template <class U, class V>
double distance(const std::vector<U>& u, const std::vector<V>& v) {
  double difference = 0, size = 0;
  for (std::size_t i = 0; i < v.size(); ++i) {
    difference = std::hypot(difference, u[i] - v[i]);
    size = std::hypot(size, v[i]);
  }
  return difference / size;
}

}  // namespace symplan::testing
