// The planned product of a square sparse matrix and a vector.
#pragma once

#include <cstdint>
#include <span>

#include <symplan/error.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

struct ProductOptions {
  /// The most threads that a call uses; 0 means all. It never changes a result.
  int threads = 0;
  /// `both` takes the matrix as it is stored. A named half stands for a symmetric matrix.
  Triangle triangle = Triangle::both;
};

/// y = A x for the values last set. After their first calls, set_values() and multiply() allocate
/// nothing. Any number of threads may call the const members at once.
template <Scalar T = double>
class MatrixProduct {
 public:
  explicit MatrixProduct(const Pattern& pattern, ProductOptions options = {});
  /// Plans, and sets the values. Throws if one is not finite.
  explicit MatrixProduct(const SparseMatrix<T>& matrix, ProductOptions options = {});

  std::int32_t size() const;

  /// Copies the values; values[p] belongs to entry p of the pattern.
  Status set_values(std::span<const T> values);
  /// The same, but throws unless the matrix has the planned pattern.
  Status set_values(const SparseMatrix<T>& matrix);

  /// Sets y = A x, and returns x . y from the same pass. x and y must not overlap.
  double multiply(std::span<const T> x, std::span<T> y) const;

 private:
  struct State;
  detail::Owned<State> state_;
};

extern template class MatrixProduct<double>;
extern template class MatrixProduct<float>;

}  // namespace symplan
