// Approximations M of a square matrix A, with which M x = b is cheap to solve.
//
// In all the options, `threads` is the most that a call uses (0 means all) and never changes a
// result. Triangle::both takes the matrix as it is stored; a named half stands for a symmetric one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/error.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

namespace iterative {
template <class T>
class Approximation;
}  // namespace iterative

/// What every preconditioner does. Each is planned by its constructor; after their first calls,
/// factorize() and solve() allocate nothing. Any number of threads may solve at once.
template <Scalar T = double>
class Preconditioner {
 public:
  Preconditioner(Preconditioner&&) noexcept = default;
  Preconditioner& operator=(Preconditioner&&) noexcept = default;
  virtual ~Preconditioner() = default;

  const Pattern& pattern() const;
  std::int32_t size() const { return pattern().rows(); }

  /// values[p] belongs to entry p of the pattern. After a failure there is nothing to solve with,
  /// and the next call needs no new plan.
  Status factorize(std::span<const T> values);
  /// The same, but throws unless the matrix has the planned pattern.
  Status factorize(const SparseMatrix<T>& matrix);

  /// Solves M x = b. The two may be the same array. Throws if factorize() has not succeeded, if b
  /// is not finite, or if x would overflow.
  void solve(std::span<const T> b, std::span<T> x) const;

 protected:
  explicit Preconditioner(std::unique_ptr<iterative::Approximation<T>> approximation);
  detail::Owned<iterative::Approximation<T>> approximation_;
};

struct JacobiOptions {
  int threads = 0;
  Triangle triangle = Triangle::both;
  double weight = 1;
  int sweeps = 1;
};

/// Sweeps of x <- x + weight D^-1 (b - A x) from x = 0, where D is A's diagonal.
template <Scalar T = double>
class Jacobi : public Preconditioner<T> {
 public:
  explicit Jacobi(const Pattern& pattern, JacobiOptions options = {});
};

struct BlockJacobiOptions {
  int threads = 0;
  Triangle triangle = Triangle::both;
  /// Consecutive unknowns in each block. The last block may have fewer.
  int block_size = 4;
};

/// M is the blocks on A's diagonal, each inverted as a dense matrix.
template <Scalar T = double>
class BlockJacobi : public Preconditioner<T> {
 public:
  explicit BlockJacobi(const Pattern& pattern, BlockJacobiOptions options = {});
};

/// The order in which a triangular preconditioner takes the unknowns.
enum class SweepOrdering {
  none,                   ///< the caller's
  multicolour,            ///< few levels, and so more parallelism, but often more iterations
  reverse_cuthill_mckee,  ///< a narrow band, for a matrix whose numbering has no locality
};

struct SweepOptions {
  int threads = 0;
  Triangle triangle = Triangle::both;
  SweepOrdering ordering = SweepOrdering::none;
};

/// M = (D + L) D^-1 (D + U), where A = L + D + U: one sweep forward and one back.
template <Scalar T = double>
class SymmetricGaussSeidel : public Preconditioner<T> {
 public:
  explicit SymmetricGaussSeidel(const Pattern& pattern, SweepOptions options = {});
};

/// IC(0): M = L L^T, where L has the pattern of A's lower triangle and M equals A on A's pattern.
/// With Triangle::both, factorize() checks that the two halves agree.
template <Scalar T = double>
class IncompleteCholesky : public Preconditioner<T> {
 public:
  explicit IncompleteCholesky(const Pattern& pattern, SweepOptions options = {});

  /// The last factorize() took A + shift diag(A). The shift is 0 unless a pivot broke down; it then
  /// starts at 2^-10, and doubles until none does.
  T shift() const;
};

/// ILU(0): M = L U, where L + U has A's pattern and M equals A on it. Rows are not exchanged.
template <Scalar T = double>
class IncompleteLu : public Preconditioner<T> {
 public:
  explicit IncompleteLu(const Pattern& pattern, SweepOptions options = {});
};

}  // namespace symplan
