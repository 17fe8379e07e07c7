// The numbers of a QR factorization: A's rows, which turn into R's, and the rotations that are Q.
#pragma once

#include "numeric/iterative/vector_kernels.hpp"
#include "numeric/rotations/sequence.hpp"

namespace symplan::numeric {

template <class T>
class QrFactor {
 public:
  QrFactor(const symbolic::Elimination& plan, int threads);

  void assign(const QrFactor& other);

  std::span<T> cells() const { return cells_.span(); }
  T& entry(Index row, Index column) const { return cells_.data()[plan_.origins[row] + column]; }
  /// From the diagonal on.
  std::span<T> row_of_r(Index row) const {
    return {&entry(plan_.order[row], row), static_cast<std::size_t>(plan_.row_of_r(row).size())};
  }

  /// The cells must hold A, and zeros elsewhere.
  void factorize();

  /// A column that is a combination of others to within `tolerance`, when all have length 1; or
  /// kNone. R must be finite.
  Index dependent_column(double tolerance);

  /// Q^T and Q, but for the plan's order of rows.
  void rotate(MatrixView<T> b) const;
  void rotate_back(MatrixView<T> b) const;

  /// x becomes R^-1 x.
  void back_substitute(T* x) const;

 private:
  void rotate_in_order(Range columns, MatrixView<T> b) const;
  void find_column_weights(T* weights, T* squares) const;

  const symbolic::Elimination& plan_;
  const RotationKernels<T>& kernels_ = best_rotation_kernels<T>();
  const VectorKernels<T>& vectors_ = best_vector_kernels<T>();
  SequenceRunner<T> runner_;
  Buffer<T> cells_, rank_scratch_;
  Buffer<Rotation<T>> rotations_;
};

extern template class QrFactor<double>;
extern template class QrFactor<float>;

}  // namespace symplan::numeric
