// What Cholesky and Ldlt have in common: a factor A = P^T L D L^T P, and all that it can tell.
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
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

namespace numeric {
template <class T>
class Factor;
}

/// The five parts of a solve, in order. In a Cholesky factor, D is the identity; in an Ldlt, L has
/// a unit diagonal.
enum class Stage { P, L, D, Lt, Pt };

/// A(permutation[i], permutation[j]) = (L D L^T)(i, j). The ones on L's diagonal are stored.
template <Scalar T>
struct LdltFactors {
  std::vector<std::int32_t> permutation;
  SparseMatrix<T> unit_lower;
  std::vector<T> diagonal;
  /// D(k + 1, k) for each k. It is 0 except within a 2 x 2 pivot, and in the last place.
  std::vector<T> subdiagonal;
};

/// How many eigenvalues have each sign. A matrix that has a factor has none that is zero.
struct Inertia {
  std::int32_t positive = 0, negative = 0;
  bool operator==(const Inertia&) const = default;
};

struct RefinementOptions {
  int max_steps = 10;
  /// The backward error at which to stop; 0 means as far as rounding allows.
  double tolerance = 0;
};

struct [[nodiscard]] Refinement {
  bool converged = true;
  int steps = 0;
  /// |b - A x| / (|A| |x| + |b|) in the maximum norm: of the system as it stands or with its rows
  /// and columns scaled to one size, whichever is larger, and in the worst column.
  double backward_error = 0;
};

/// After their first calls, factorize() and the solves allocate nothing, unless pivoting or mixed
/// precision has to make another factor. Any number of threads may call the const members at once.
/// Those that use the factor throw if there is none.
template <Scalar T = double>
class Factorization {
 public:
  virtual ~Factorization() = default;

  const CholeskyPlan& plan() const;

  /// Factors A + shift I, where values[p] belongs to entry p of the analyzed pattern. After a
  /// failure there is no factor to solve with, and the next call needs no new analysis.
  Status factorize(std::span<const T> values, T shift = 0);
  /// The same, but throws unless the matrix has the analyzed pattern or a subset of it.
  Status factorize(const SparseMatrix<T>& matrix, T shift = 0);

  /// Forgets the factor, and keeps its memory.
  void clear();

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

  /// Solves with the matrix that `values` gives on the analyzed pattern, by iterative refinement.
  /// The factor need only be near it: it may be older, shifted or regularized.
  Refinement solve_refined(std::span<const T> values, std::span<const T> b, std::span<T> x,
                           const RefinementOptions& options = {}) const;
  Refinement solve_refined(std::span<const T> values, MatrixView<const T> b, MatrixView<T> x,
                           const RefinementOptions& options = {}) const;

  /// x = P b, L^-1 b, D^-1 b, L^-T b or P^T b. The two may be the same array. Like the determinant,
  /// these throw if A turns out to be singular.
  void solve(Stage stage, std::span<const T> b, std::span<T> x) const;
  void solve(Stage stage, MatrixView<const T> b, MatrixView<T> x) const;
  /// y = P x, L x, D x, L^T x or P^T x. The two may be the same array.
  void multiply(Stage stage, std::span<const T> x, std::span<T> y) const;
  void multiply(Stage stage, MatrixView<const T> x, MatrixView<T> y) const;

  /// (P b)[k] = b[permutation()[k]]. It is the plan's, unless pivots were chosen by their values.
  std::span<const std::int32_t> permutation() const;

  /// log |det A|. The determinant is negative if inertia().negative is odd.
  double log_determinant() const;
  Inertia inertia() const;
  /// An estimate of |A| |A^-1| in the 1-norm, from below. It costs about as much as ten solves.
  double condition_estimate() const;

  /// A copy of the factor with a unit L, in compressed columns. Without pivoting by value, they
  /// have the exact pattern of L.
  LdltFactors<T> export_ldlt() const;

  /// The library's own view of the factor. The second throws if A is singular.
  const numeric::Factor<T>& numbers() const;
  const numeric::Factor<T>& regular_numbers() const;

 protected:
  struct State;

  explicit Factorization(std::unique_ptr<State> state);
  Factorization(const Factorization&) = default;
  Factorization(Factorization&&) noexcept = default;
  Factorization& operator=(const Factorization&) = default;
  Factorization& operator=(Factorization&&) noexcept = default;

  /// The state. Throws if there is no factor.
  State& factored() const;
  detail::Copyable<State> state_;
};

extern template class Factorization<double>;
extern template class Factorization<float>;

}  // namespace symplan
