// Sparse Cholesky and L D L^T on the device, with the statuses and errors of their namesakes.
#pragma once

#include <cstdint>
#include <memory>

#include <symplan/cuda/memory.hpp>
#include <symplan/factorization.hpp>
#include <symplan/owned.hpp>

namespace symplan::cuda {

template <class T>
class Factors;

/// The most device memory that a factor, or a batch of `count`, takes. Operands on the host need
/// room for their copies too. It needs no device.
template <Scalar T = double>
std::int64_t device_bytes(const CholeskyPlan& plan, std::int64_t count = 1);

/// factorize() and solve() allocate only to throw, or for a host operand larger than any before.
template <Scalar T = double>
class Factorization {
 public:
  virtual ~Factorization() = default;

  const CholeskyPlan& plan() const;

  /// Factors A + shift I, where value p belongs to entry p of the analyzed pattern.
  Status factorize(Operand<const T> values, T shift = 0);
  /// The same, but throws unless the matrix has the analyzed pattern or a subset of it.
  Status factorize(const SparseMatrix<T>& matrix, T shift = 0);

  /// Solves A x = b. The two may be the same array. Throws, and leaves x as it was, if there is
  /// no factor or b is not finite; throws too if x overflows or shows A to be singular.
  void solve(Operand<const T> b, Operand<T> x) const;

  /// log |det A|. The determinant is negative if inertia().negative is odd. A Cholesky spends a
  /// solve on it, and throws if that shows A to be singular.
  double log_determinant() const;
  Inertia inertia() const;

 protected:
  explicit Factorization(std::unique_ptr<Factors<T>> factors);
  Factorization(Factorization&&) noexcept = default;
  Factorization& operator=(Factorization&&) noexcept = default;

  detail::Owned<Factors<T>> factors_;
};

template <Scalar T = double>
class Cholesky : public Factorization<T> {
 public:
  explicit Cholesky(const CholeskyPlan& plan, const CholeskyOptions& options = {},
                    Stream stream = nullptr);
};

/// For quasi-definite matrices: the options must say Pivoting::none.
template <Scalar T = double>
class Ldlt : public Factorization<T> {
 public:
  Ldlt(const CholeskyPlan& plan, const LdltOptions& options, Stream stream = nullptr);

  /// How many pivots of the last factorization pivot_replacement took.
  std::int32_t changed_pivots() const;
};

extern template class Factorization<double>;
extern template class Factorization<float>;
extern template class Cholesky<double>;
extern template class Cholesky<float>;
extern template class Ldlt<double>;
extern template class Ldlt<float>;

}  // namespace symplan::cuda
