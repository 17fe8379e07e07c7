// The lines of a pattern: its rows or its columns, whichever it stores.
#pragma once

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Whether the entries that supply values lie before the diagonal in their lines.
inline bool values_precede_diagonal(const Pattern& pattern, Triangle triangle) {
  return pattern.is_csr() != (triangle == Triangle::upper);
}

class PatternLines {
 public:
  explicit PatternLines(const Pattern& pattern)
      : starts_(pattern.starts()), indices_(pattern.indices()) {}

  Index size() const { return count_of(starts_) - 1; }

  std::span<const Index> operator[](Index line) const {
    return indices_.subspan(starts_[line], starts_[line + 1] - starts_[line]);
  }

  /// Up to the last index that is less than the line's own: just those, if the indices ascend.
  std::span<const Index> before(Index line) const {
    const std::span<const Index> all = (*this)[line];
    auto end = all.end();
    while (end != all.begin() && end[-1] >= line) --end;
    return {all.begin(), end};
  }

  /// Likewise, from the first that is greater.
  std::span<const Index> after(Index line) const {
    const std::span<const Index> all = (*this)[line];
    auto begin = all.begin();
    while (begin != all.end() && *begin <= line) ++begin;
    return {begin, all.end()};
  }

 private:
  std::span<const Index> starts_, indices_;
};

}  // namespace symplan::symbolic
