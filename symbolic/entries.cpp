#include "symbolic/entries.hpp"

#include "symbolic/graph.hpp"

namespace symplan::symbolic {

// An entry goes to the column of its line or of its index, whichever is earlier. The processor
// cannot predict which, so both cursors move, one of them by zero.
Lists<Entry> entries_by_column(const Pattern& pattern, Triangle triangle,
                               std::span<const Index> permutation) {
  const Index size = pattern.rows();
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  const auto number = inverse_of(permutation);
  const bool reads_before = supplies_value(triangle, 1, 0) == pattern.is_csr();

  Array<Index> next(size);
  const auto for_each_entry = [&](auto place) {
    for (Index line = 0; line < size; ++line) {
      const Index own = number[line], end = starts[line + 1];
      Index own_next = next[own];
      for (Index entry = starts[line]; entry < end; ++entry) {
        if (reads_before ? indices[entry] > line : indices[entry] < line) continue;
        const Index other = number[indices[entry]];
        const bool is_own = own <= other;
        place(select(is_own, own_next, next[other]), Entry{std::max(own, other), entry});
        own_next += static_cast<Index>(is_own);
        next[other] += static_cast<Index>(!is_own);
      }
      next[own] = own_next;
    }
  };

  for_each_entry([](Index /*at*/, Entry /*entry*/) {});
  Lists<Entry> columns;
  columns.starts.resize(size + 1);
  for (Index column = 0; column < size; ++column) {
    const Offset start = columns.starts[column];
    columns.starts[column + 1] = start + std::exchange(next[column], static_cast<Index>(start));
  }
  columns.items.resize(columns.starts.back());
  for_each_entry([items = columns.items.data()](Index at, Entry entry) { items[at] = entry; });
  return columns;
}

}  // namespace symplan::symbolic
