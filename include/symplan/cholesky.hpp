// The executor: replays a plan on the values of a symmetric positive definite matrix.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <symplan/cholesky_plan.hpp>
#include <symplan/error.hpp>
#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

/// A(permutation[i], permutation[j]) = (L L^T)(i, j).
template <Scalar T>
struct LltFactors {
  std::vector<std::int32_t> permutation;
  SparseMatrix<T> lower;
};

/// A(permutation[i], permutation[j]) = (L D L^T)(i, j). The ones on L's diagonal are stored.
template <Scalar T>
struct LdltFactors {
  std::vector<std::int32_t> permutation;
  SparseMatrix<T> unit_lower;
  std::vector<T> diagonal;
};

/// A sparse Cholesky factor. After their first calls, factorize() and solve() allocate nothing.
/// Any number of threads may call the const members at once.
template <Scalar T = double>
class Cholesky {
 public:
  explicit Cholesky(const CholeskyPlan& plan, CholeskyOptions options = {});
  Cholesky(const Cholesky& other);
  Cholesky(Cholesky&& other) noexcept;
  Cholesky& operator=(const Cholesky& other);
  Cholesky& operator=(Cholesky&& other) noexcept;
  ~Cholesky();

  const CholeskyPlan& plan() const;

  /// Factors A + shift I, where values[p] belongs to entry p of the analyzed pattern. After a
  /// failure there is no factor to solve with, and the next call needs no new analysis.
  Status factorize(std::span<const T> values, T shift = 0);
  /// The same, but throws unless the matrix has the analyzed pattern or a subset of it.
  Status factorize(const SparseMatrix<T>& matrix, T shift = 0);

  /// Solves A x = b. The two may be the same array. Throws, and leaves x as it was, if there is
  /// no factor or b is not finite; throws too if x overflows or shows A to be singular.
  void solve(std::span<const T> b, std::span<T> x) const;
  void solve(MatrixView<const T> b, MatrixView<T> x) const;

  /// The same with the caller's scratch, of at least workspace_size() scalars.
  void solve(std::span<const T> b, std::span<T> x, std::span<T> workspace) const;
  void solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace) const;
  std::size_t workspace_size(std::int64_t columns = 1) const;

  /// For a sparse b, whose rows may be unsorted and may repeat. The solve with L follows only the
  /// tree paths from those rows; x is dense.
  void solve_sparse(Indices b_rows, std::span<const T> b_values, std::span<T> x) const;

  /// Turns the factor of A into that of A + W W^T, or of A - W W^T, along the tree paths from W's
  /// columns. Each column's nonzero rows must be joined in the pattern of L, as they are if they
  /// are joined in A's. After a fault, the factor is as it was.
  Status update(const SparseMatrix<T>& w);
  Status downdate(const SparseMatrix<T>& w);
  /// The same for one column, whose rows may be unsorted and may repeat.
  Status update(Indices w_rows, std::span<const T> w_values);
  Status downdate(Indices w_rows, std::span<const T> w_values);

  /// Copies of the factor, in compressed columns on the exact pattern of L.
  LltFactors<T> export_llt() const;
  LdltFactors<T> export_ldlt() const;

 private:
  struct State;
  State& state() const;
  std::unique_ptr<State> state_;
};

extern template class Cholesky<double>;
extern template class Cholesky<float>;

}  // namespace symplan
