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
  /// For a symmetric matrix, the half that supplies its values, taken as rows.
  SortedRows supplying_half() const { return half_of(stored_.lines, supplying_side_); }
  Side supplying_side() const { return supplying_side_; }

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
