// Cholesky factors of dense matrices, in the caller's memory.
#pragma once

#include <cstdint>
#include <span>

#include <symplan/error.hpp>
#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>

namespace symplan {

/// The most rows that a dense matrix may have.
inline constexpr std::int64_t kMaxDenseSize = std::int64_t{1} << 17;

struct DenseOptions {
  /// The most threads that a call uses; 0 means all. It never changes a result.
  int threads = 0;
  /// `both` checks that A is symmetric, and puts L, with A = L L^T, in the lower half. `lower`
  /// never reads or writes the other half; nor does `upper`, which gives A = U^T U.
  Triangle triangle = Triangle::both;
  /// Scales the tests for a singular matrix. At 0, every positive pivot is accepted.
  double singular_threshold = 1;
};

/// The plan and the scratch for matrices of one size. Factors live in the caller's arrays, as in
/// LAPACK, and a call that returns a fault leaves its array as it was. After their first calls the
/// members allocate nothing, but for the first change of each array. Any number of threads may call
/// the const ones at once.
template <Scalar T = double>
class DenseCholesky {
 public:
  explicit DenseCholesky(std::int64_t size, DenseOptions options = {});

  std::int32_t size() const;

  /// Overwrites A's triangle with its factor.
  Status factorize(const MatrixView<T>& a);

  /// Solves A x = b. The two may be the same array. Throws, and leaves x as it was, if b is not
  /// finite; throws too if x overflows or shows A to be singular.
  void solve(MatrixView<const T> factor, std::span<const T> b, std::span<T> x) const;
  void solve(MatrixView<const T> factor, MatrixView<const T> b, MatrixView<T> x) const;

  /// Turns the factor of A into that of A + W W^T, or of A - W W^T.
  Status update(MatrixView<T> factor, MatrixView<const T> w);
  Status downdate(MatrixView<T> factor, MatrixView<const T> w);

  /// Factors matrices that stand side by side: number k begins at column k * size(). Each gets
  /// its own status. Returns how many failed.
  [[nodiscard]] std::int64_t factorize_batch(MatrixView<T> matrices, std::span<Status> statuses);
  /// Solves for column k of b with factor number k.
  void solve_batch(MatrixView<const T> factors, MatrixView<const T> b, MatrixView<T> x) const;

 private:
  struct State;
  detail::Copyable<State> state_;
};

extern template class DenseCholesky<double>;
extern template class DenseCholesky<float>;

}  // namespace symplan
