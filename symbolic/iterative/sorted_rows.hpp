// One plain form for the many ways in which a caller may store a matrix.
#pragma once

#include <span>
#include <vector>

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

#include "symbolic/row_schedule.hpp"

namespace symplan::symbolic {

/// How to fill an array from the caller's values.
struct ValueMap {
  struct Repeat {
    Offset place;
    Index entry;
  };

  /// The entry that each place takes, or kNone for a zero.
  Array<Index> sources;
  /// The entries that are then added.
  Array<Repeat> repeats;
};

/// The map for a second array, whose place k holds place origins[k] of the first, or else zero.
ValueMap rearranged(const ValueMap& map, Array<Index> origins);

/// Which entries off the diagonal are kept.
struct Part {
  bool lower = true, upper = true;
  /// If not 0, only those within diagonal blocks of this size.
  Index block_size = 0;
};

/// Each row's columns ascend, do not repeat, and include the diagonal.
struct SortedRows {
  Lists<Index> columns;
  ValueMap values;
};

/// A named triangle is mirrored. Unknown order[k] gets the number k, unless `order` is empty.
SortedRows sorted_rows(const Pattern& pattern, Triangle triangle, Part part = {},
                       std::span<const Index> order = {});

/// The diagonal blocks, dense: entry (i, j) of the matrix has place j * width + i % width.
ValueMap block_columns(const Pattern& pattern, Triangle triangle, Index width);

/// Tasks in which each row of a lower triangle waits for the rows that its columns name.
RowSchedule elimination_schedule(const SortedRows& lower, int threads);

}  // namespace symplan::symbolic
