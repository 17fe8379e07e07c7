#include "symbolic/ordering/changes.hpp"

#include <algorithm>

#include "symbolic/pattern_lines.hpp"

namespace symplan::symbolic {
namespace {

// An unknown that only one of two patterns has is an empty line in the other.
std::span<const Index> line_or_none(const PatternLines& lines, Index line) {
  return line < lines.size() ? lines[line] : std::span<const Index>();
}

// The triangle that is read, if the lines are taken for columns.
Triangle by_columns(const Pattern& pattern, Triangle triangle) {
  if (!pattern.is_csr() || triangle == Triangle::both) return triangle;
  return triangle == Triangle::lower ? Triangle::upper : Triangle::lower;
}

}  // namespace

Array<char> changed_unknowns(const Pattern& pattern, Triangle triangle, const Pattern& earlier,
                             Triangle earlier_triangle) {
  Array<char> is_changed(std::max(pattern.rows(), earlier.rows()), 1);
  const Triangle read = by_columns(pattern, triangle);
  if (read != by_columns(earlier, earlier_triangle)) return is_changed;
  std::fill_n(is_changed.begin(), std::min(pattern.rows(), earlier.rows()), 0);

  const PatternLines now(pattern), before(earlier);
  Array<Offset> marks(is_changed.size());
  Offset mark = 0;
  const auto note_missing = [&](Index line, std::span<const Index> these,
                                std::span<const Index> from) {
    ++mark;
    for (const Index other : from) marks[other] = mark;
    for (const Index other : these)
      if (marks[other] != mark && other != line && is_read(read, other, line))
        is_changed[line] = is_changed[other] = 1;
  };
  for (Index line = 0; line < count_of(is_changed); ++line) {
    const auto mine = line_or_none(now, line), theirs = line_or_none(before, line);
    if (std::ranges::equal(mine, theirs)) continue;
    note_missing(line, mine, theirs);
    note_missing(line, theirs, mine);
  }
  return is_changed;
}

}  // namespace symplan::symbolic
