#include "symbolic/iterative/matrix_rows.hpp"

namespace symplan::symbolic {

MatrixRows::MatrixRows(const Pattern& pattern, Triangle triangle)
    : stored_(pattern),
      is_csr_(pattern.is_csr()),
      triangle_(triangle),
      supplying_side_((triangle == Triangle::upper) == is_csr_ ? Side::right : Side::left) {}

SortedRows MatrixRows::whole() const {
  if (triangle_ != Triangle::both) return mirrored(supplying_half(), supplying_side_);
  return is_csr_ ? stored_.lines : transposed(stored_.lines);
}

Array<Index> MatrixRows::diagonal() const {
  const SortedRows& lines = stored_.lines;
  Array<Index> sources(lines.size());
  for (Index line = 0; line < lines.size(); ++line)
    sources[line] = lines.source(lines.diagonal_place(line));
  return sources;
}

Array<Index> MatrixRows::block_columns(Index width) const {
  const SortedRows rows = whole();
  Array<Index> sources(Offset{rows.size()} * width, kNone);
  for (Index row = 0; row < rows.size(); ++row)
    for (Offset place = rows.places(row).begin; place < rows.places(row).end; ++place)
      if (const Offset column = rows.columns()[place]; column / width == row / width)
        sources[column * width + row % width] = rows.source(place);
  return sources;
}

}  // namespace symplan::symbolic
