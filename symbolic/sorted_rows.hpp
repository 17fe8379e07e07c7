// One plain form for the many ways in which a caller may store a square matrix.
#pragma once

#include <memory>
#include <span>

#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Each row's columns ascend, do not repeat, and include the diagonal. Immutable and cheap to copy.
///
/// A place is a position in columns(). Its source is the caller's entry that holds its value, or
/// kNone for a diagonal that is not stored.
class SortedRows {
 public:
  SortedRows() : SortedRows({}, {}) {}
  SortedRows(Lists<Index> columns, Array<Index> sources);
  /// Shares the indices of a pattern whose lines are already in this form.
  explicit SortedRows(const Pattern& pattern);

  Index size() const { return count_of(starts_) - 1; }
  std::span<const Offset> starts() const { return starts_; }
  std::span<const Index> columns() const { return columns_; }

  Extent places(Index row) const { return {starts_[row], starts_[row + 1]}; }
  Index length(Index row) const { return static_cast<Index>(places(row).size()); }
  std::span<const Index> operator[](Index row) const {
    return columns_.subspan(starts_[row], length(row));
  }
  Offset diagonal_place(Index row) const;

  Index source(Offset place) const {
    return sources_.empty() ? static_cast<Index>(place) : sources_[place];
  }
  /// Replaces places by their sources. Negative numbers stay.
  void to_sources(std::span<Index> places) const;
  /// The same rows, for values that are stored place by place.
  SortedRows in_own_places() const;

 private:
  struct Arrays;
  std::shared_ptr<const Arrays> arrays_;
  std::span<const Offset> starts_;
  std::span<const Index> columns_, sources_;  // no sources if each place is its own
};

/// An entry that the caller stored twice. Once `again` is added to `first`, only that is read.
struct Repeat {
  Index first, again;
};

/// Whether each line's indices ascend, with no repeats.
bool lines_ascend(const Pattern& pattern);

/// A pattern's rows if it is CSR, else its columns.
struct SortedLines {
  explicit SortedLines(const Pattern& pattern);

  Array<Repeat> repeats;
  SortedRows lines;
};

enum class Side { left, right };

/// The diagonal, and the entries on one side of it.
SortedRows half_of(const SortedRows& rows, Side side);
SortedRows transposed(const SortedRows& rows);
/// A triangle and its transpose together.
SortedRows mirrored(const SortedRows& triangle);
/// Unknown k gets the number n - 1 - k.
SortedRows reversed(const SortedRows& rows);
/// Unknown order[k] gets the number k.
SortedRows renumbered(const SortedRows& rows, std::span<const Index> order);

}  // namespace symplan::symbolic
