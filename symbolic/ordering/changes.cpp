#include "symbolic/ordering/changes.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// A pattern's rows or columns, whichever it stores, and empty ones beyond them.
class Lines {
 public:
  explicit Lines(const Pattern& pattern) : starts_(pattern.starts()), indices_(pattern.indices()) {}

  std::span<const Index> operator[](Index line) const {
    if (line + 1 >= count_of(starts_)) return {};
    return indices_.subspan(starts_[line], starts_[line + 1] - starts_[line]);
  }

 private:
  std::span<const Index> starts_, indices_;
};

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

  const Lines now(pattern), before(earlier);
  Array<Offset> marks(is_changed.size());
  Offset mark = 0;
  const auto note_missing = [&](Index line, const Lines& these, const Lines& from) {
    ++mark;
    for (const Index other : from[line]) marks[other] = mark;
    for (const Index other : these[line])
      if (marks[other] != mark && other != line && is_read(read, other, line))
        is_changed[line] = is_changed[other] = 1;
  };
  for (Index line = 0; line < count_of(is_changed); ++line) {
    const auto mine = now[line], theirs = before[line];
    if (std::equal(mine.begin(), mine.end(), theirs.begin(), theirs.end())) continue;
    note_missing(line, now, before);
    note_missing(line, before, now);
  }
  return is_changed;
}

}  // namespace symplan::symbolic
