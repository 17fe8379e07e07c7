// Eliminates all unknowns of a symmetric matrix but some chosen ones.
//
// With 1 for the interior unknowns and 2 for the kept ones, the Schur complement is
// S = A22 - A21 A11^-1 A12. It may be singular or indefinite; only A11 is factored.
#pragma once

#include <cstdint>
#include <span>

#include <symplan/cholesky_plan.hpp>
#include <symplan/error.hpp>
#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

/// Immutable, cheap to copy, and safe to share between threads.
class SchurPlan {
 public:
  explicit SchurPlan(const CholeskyPlan& partial) : partial_(partial) {}

  const Pattern& pattern() const { return partial_.pattern(); }
  std::int32_t size() const { return partial_.size(); }
  /// Row k of S belongs to unknown kept()[k].
  std::span<const std::int32_t> kept() const;

 private:
  template <Scalar T>
  friend class SchurComplement;

  CholeskyPlan partial_;
};

SchurPlan analyze_schur(const Pattern& pattern, Indices kept, const AnalysisOptions& options = {});

struct SchurOptions {
  /// The most threads that a call uses; 0 means all. It never changes a result.
  int threads = 0;
  /// Promises that A11 is quasi-definite, as Pivoting::none does. Else it must be positive
  /// definite.
  bool quasi_definite = false;
  /// Scales the tests for a singular A11.
  double singular_threshold = 1;
};

/// After their first calls the members allocate nothing. Any number of threads may call the const
/// ones at once; those throw if factorize() has not succeeded.
template <Scalar T = double>
class SchurComplement {
 public:
  explicit SchurComplement(const SchurPlan& plan, const SchurOptions& options = {});

  const SchurPlan& plan() const;

  /// Takes A + shift I, as Cholesky::factorize() does.
  Status factorize(std::span<const T> values, T shift = 0);
  Status factorize(const SparseMatrix<T>& matrix, T shift = 0);

  /// Writes S, with both triangles.
  void complement(MatrixView<T> s) const;

  /// Sets g = b2 - A21 A11^-1 b1, so that S x2 = g. b has all the unknowns, and g the kept ones.
  void reduce(std::span<const T> b, std::span<T> g) const;
  void reduce(MatrixView<const T> b, MatrixView<T> g) const;

  /// Sets all of x from its kept part: x1 = A11^-1 (b1 - A12 x2). b and x may be the same array.
  void expand(std::span<const T> b, std::span<const T> x2, std::span<T> x) const;
  void expand(MatrixView<const T> b, MatrixView<const T> x2, MatrixView<T> x) const;

 private:
  struct State;
  detail::Copyable<State> state_;
};

extern template class SchurComplement<double>;
extern template class SchurComplement<float>;

}  // namespace symplan
