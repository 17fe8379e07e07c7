#include "symbolic/entries.hpp"

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

// An entry goes to the column of its line or of its index, whichever is earlier. That is noted
// while counting, so that the second pass is one flat loop.
Lists<Entry> entries_by_column(const Pattern& pattern, Triangle triangle,
                               std::span<const Index> permutation) {
  const Index size = pattern.rows();
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  const auto number = inverse_of(permutation);
  // Flipping the bits reverses a comparison.
  const Index flip = supplies_value(triangle, 1, 0) == pattern.is_csr() ? ~0 : 0;

  Array<Pattern::Position> places(indices.size());
  Array<Index> next(size);
  for (Index line = 0; line < size; ++line) {
    const Index own = number[line], end = starts[line + 1];
    for (Index entry = starts[line]; entry < end; ++entry) {
      if ((indices[entry] ^ flip) < (line ^ flip)) {
        places[entry].column = kNone;
        continue;
      }
      const Index other = number[indices[entry]], column = std::min(own, other);
      places[entry] = {std::max(own, other), column};
      ++next[column];
    }
  }

  Lists<Entry> columns{Array<Offset>(size + 1), {}};
  Index count = 0;
  for (Index column = 0; column < size; ++column)
    columns.starts[column + 1] = count += std::exchange(next[column], count);
  columns.items.resize(count);
  for (Index entry = 0; entry < count_of(places); ++entry)
    if (const auto [row, column] = places[entry]; column != kNone)
      columns.items[next[column]++] = {row, entry};
  return columns;
}

}  // namespace symplan::symbolic
