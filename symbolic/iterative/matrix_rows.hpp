// The rows of a square matrix, as products and preconditioners need them.
#pragma once

#include <symplan/options.hpp>

#include "symbolic/sorted_rows.hpp"

namespace symplan::symbolic {

/// A named triangle stands for a symmetric matrix.
class MatrixRows {
 public:
  MatrixRows(const Pattern& pattern, Triangle triangle);

  std::span<const Repeat> repeats() const { return stored_.repeats; }

  SortedRows whole() const;
  /// The lower triangle of a symmetric matrix, from the half that supplies its values. Unknown
  /// order[k] gets the number k, unless `order` is empty.
  SortedRows symmetric_lower(std::span<const Index> order) const;

  /// The source of each diagonal entry.
  Array<Index> diagonal() const;
  /// The sources of the diagonal blocks, dense: entry (i, j) is number j * width + i % width.
  Array<Index> block_columns(Index width) const;

 private:
  SortedLines stored_;
  bool is_csr_;
  Triangle triangle_;
  Side supplying_side_;
};

}  // namespace symplan::symbolic
