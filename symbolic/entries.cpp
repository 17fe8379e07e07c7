// An entry goes to the column of its line or of its index, whichever is earlier. So this is a
// counting sort, whose keys the processor cannot predict.
#include "symbolic/entries.hpp"

#include <algorithm>

#include "symbolic/pattern_lines.hpp"

namespace symplan::symbolic {
namespace {

// Lines are long from this mean length on.
constexpr Offset kLongLine = 128;

class EntrySorter {
 public:
  EntrySorter(const Pattern& pattern, Triangle triangle, std::span<const Index> permutation)
      : starts_(pattern.starts()),
        indices_(pattern.indices()),
        flip_(values_precede_diagonal(pattern, triangle) ? ~0 : 0),
        number_(inverse_of(permutation)),
        next_(permutation.size()) {}

  // The keys are noted while they are counted, so that the second pass is one flat loop.
  Lists<Entry> sort_short_lines() {
    Array<Pattern::Position> places(indices_.size(), {kNone, kNone});
    for (Index line = 0; line < count_of(number_); ++line) {
      const Index own = number_[line];
      for_each_value(line, [&](Index entry, Index other) {
        places[entry] = {std::max(own, other), std::min(own, other)};
        ++next_[std::min(own, other)];
      });
    }
    Lists<Entry> columns = make_room();
    for (Index entry = 0; entry < count_of(places); ++entry)
      if (const auto [row, column] = places[entry]; column != kNone)
        columns.items[next_[column]++] = {row, entry};
    return columns;
  }

  // The line's own cursor stays in a register. Both cursors move, one of them by zero.
  Lists<Entry> sort_long_lines() {
    const auto deal = [&](auto place) {
      for (Index line = 0; line < count_of(number_); ++line) {
        const Index own = number_[line];
        Index own_next = next_[own];
        for_each_value(line, [&](Index entry, Index other) {
          const bool is_own = own <= other;
          place(select(is_own, own_next, next_[other]), Entry{std::max(own, other), entry});
          own_next += static_cast<Index>(is_own);
          next_[other] += static_cast<Index>(!is_own);
        });
        next_[own] = own_next;
      }
    };
    deal([](Index /*at*/, Entry /*entry*/) {});
    Lists<Entry> columns = make_room();
    deal([items = columns.items.data()](Index at, Entry entry) { items[at] = entry; });
    return columns;
  }

 private:
  // Calls visit(entry, the number of its index) for the entries that supply a value.
  template <class Visit>
  void for_each_value(Index line, Visit visit) const {
    const Index flip = flip_;
    for (Index entry = starts_[line], end = starts_[line + 1]; entry < end; ++entry)
      if ((indices_[entry] ^ flip) >= (line ^ flip)) visit(entry, number_[indices_[entry]]);
  }

  // Turns the counts into cursors.
  Lists<Entry> make_room() {
    Lists<Entry> columns{Array<Offset>(next_.size() + 1), {}};
    Index count = 0;
    for (Index column = 0; column < count_of(next_); ++column) {
      const Index length = std::exchange(next_[column], count);
      count += length;
      columns.starts[column + 1] = count;
    }
    columns.items.resize(count);
    return columns;
  }

  std::span<const Index> starts_, indices_;
  Index flip_;  // all ones, which reverse a comparison, if the values lie before the diagonal
  Array<Index> number_, next_;
};

}  // namespace

Lists<Entry> entries_by_column(const Pattern& pattern, Triangle triangle,
                               std::span<const Index> permutation) {
  EntrySorter sorter(pattern, triangle, permutation);
  return pattern.entries() < kLongLine * pattern.rows() ? sorter.sort_short_lines()
                                                        : sorter.sort_long_lines();
}

}  // namespace symplan::symbolic
