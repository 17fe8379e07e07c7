#include "symbolic/entries.hpp"

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

// Lines are short and of any length, so a loop over each would end in a mispredicted branch. Here
// one loop runs over all entries, and a mark tells it where lines begin.
Lists<Entry> entries_by_column(const Pattern& pattern, Triangle triangle,
                               std::span<const Index> permutation) {
  const Index size = pattern.rows();
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  const auto number = inverse_of(permutation);
  const Index sign = supplies_value(triangle, 1, 0) == pattern.is_csr() ? 1 : -1;

  // An entry's mark gives way to its column.
  Array<Index> columns(indices.size() + 1);
  for (Index line = 1; line < size; ++line) ++columns[starts[line]];
  Array<Index> rows(indices.size());
  for (Index entry = 0, line = 0; entry < count_of(indices); ++entry) {
    line += columns[entry];
    const Index own = number[line], other = number[indices[entry]];
    const Index left = std::min(own, other);
    rows[entry] = own ^ other ^ left;
    columns[entry] = select(sign * (line - indices[entry]) >= 0, left, size);
  }
  return collect_lists<Entry>(size + 1, [&](auto emit) {
    for (Index entry = 0; entry < count_of(indices); ++entry)
      emit(columns[entry], Entry{rows[entry], entry});
  });
}

}  // namespace symplan::symbolic
