// Entries of A^-1, from a factor of A.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <symplan/factorization.hpp>
#include <symplan/owned.hpp>

namespace symplan {

/// A^-1(permutation[i], permutation[j]) = lower(i, j), wherever L has an entry.
template <Scalar T>
struct InverseOnFactor {
  std::vector<std::int32_t> permutation;
  SparseMatrix<T> lower;
};

/// Answers for a factor as it is at the time of each call: after a factorization or an update, it
/// computes again. The factor must outlive it, and must not be moved. Indices are the caller's.
///
/// It runs on the factor's threads, and serves one call at a time. Every call throws if there is no
/// factor or the inverse overflows. Only export_lower() allocates once a like call has been made.
template <Scalar T = double>
class SelectedInverse {
 public:
  explicit SelectedInverse(const Factorization<T>& factor);
  SelectedInverse(const Factorization<T>&& factor) = delete;

  /// Computes A^-1 on the pattern of L, unless that is up to date. The others do so as needed.
  void compute();

  /// values[i] = A^-1(i, i).
  void diagonal(std::span<T> values);
  /// values[p] is A^-1 at entry p of the analyzed pattern.
  void on_pattern(std::span<T> values);
  /// A copy, in compressed columns on the exact pattern of L.
  InverseOnFactor<T> export_lower();

  /// values[k] = A^-1(rows[k], columns[k]), whether or not L has that entry.
  void entries(Indices rows, Indices columns, std::span<T> values);
  /// values(i, j) = A^-1(rows[i], columns[j]).
  void block(Indices rows, Indices columns, MatrixView<T> values);
  /// The square blocks along the diagonal, one after another and each in full. A single size
  /// repeats to the end.
  void diagonal_blocks(Indices block_sizes, std::span<T> values);

 private:
  class State;
  detail::Owned<State> state_;
};

extern template class SelectedInverse<double>;
extern template class SelectedInverse<float>;

}  // namespace symplan
