// Matrices that store only some of an analyzed pattern's entries.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <symplan/options.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

/// Lays a matrix's values out on a larger pattern, with zeros for the entries that it lacks. It
/// allocates only for a pattern that is larger than any before.
template <Scalar T = double>
class SubsetValues {
 public:
  /// Value p belongs to entry p of `pattern`, until the next call. Throws unless the two have the
  /// same size and storage, every entry of the matrix is in the pattern, and `triangle` does not
  /// name a half that the matrix has left for the other.
  std::span<const T> on(const Pattern& pattern, Triangle triangle, const SparseMatrix<T>& matrix);

 private:
  std::vector<T> values_;
  std::vector<std::int32_t> entry_of_index_;
};

extern template class SubsetValues<double>;
extern template class SubsetValues<float>;

}  // namespace symplan
