// One plain form for the many ways in which a caller may store a square matrix.
#pragma once

#include <memory>
#include <span>

#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"
#include "symbolic/raw_array.hpp"

namespace symplan::symbolic {

/// Each row's columns ascend, do not repeat, and include the diagonal. Immutable and cheap to copy.
///
/// A place is a position in columns(). Its source is the caller's entry that holds its value, or
/// kNone for a diagonal that is not stored.
class SortedRows {
 public:
  struct Arrays {
    /// Room for so many rows and places. Throws if those are too many.
    Arrays(Index size, Offset places);

    RawArray<Index> starts, columns, sources;
  };

  SortedRows() : SortedRows(Arrays(0, 0)) {}
  /// Ignores any places past the last row.
  explicit SortedRows(Arrays arrays);
  /// Shares the arrays of a pattern whose lines are already in this form.
  explicit SortedRows(const Pattern& pattern);

  Index size() const { return count_of(starts_) - 1; }
  std::span<const Index> starts() const { return starts_; }
  std::span<const Index> columns() const { return columns_; }

  Extent places(Index row) const { return {starts_[row], starts_[row + 1]}; }
  Index length(Index row) const { return starts_[row + 1] - starts_[row]; }
  std::span<const Index> operator[](Index row) const {
    return columns_.subspan(starts_[row], length(row));
  }
  Offset diagonal_place(Index row) const;

  /// Empty if each place is its own source.
  std::span<const Index> sources() const { return sources_; }
  Index source(Offset place) const {
    return sources_.empty() ? static_cast<Index>(place) : sources_[place];
  }
  /// The same rows with other sources; by default, for values that are stored place by place.
  SortedRows with_sources(RawArray<Index> sources = {}) const;

 private:
  std::shared_ptr<const void> owner_, sources_owner_;
  std::span<const Index> starts_, columns_, sources_;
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

struct Transposition {
  SortedRows rows;
  RawArray<Index> places;  // to which each of the original's has gone
};

Transposition transposition_of(const SortedRows& rows);
inline SortedRows transposed(const SortedRows& rows) { return transposition_of(rows).rows; }
/// A triangle and its transpose together.
SortedRows mirrored(const SortedRows& triangle, Side side);
/// Unknown k gets the number n - 1 - k.
SortedRows reversed(const SortedRows& rows);
/// Unknown order[k] gets the number k.
SortedRows renumbered(const SortedRows& rows, std::span<const Index> order);

}  // namespace symplan::symbolic
