#include "src/io/assemble.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace symplan::io {
namespace {

struct Columns {
  std::vector<std::int32_t> starts, rows;
  std::vector<double> values;

  std::int32_t count() const { return static_cast<std::int32_t>(starts.size() - 1); }
};

// A stable counting sort of the entries that for_each_entry(visit) passes to visit.
template <class ForEachEntry>
Columns sort_by_column(std::int64_t columns, ForEachEntry for_each_entry) {
  // Counted two places ahead, starts[j + 1] is first the cursor of column j and then its end.
  std::vector<std::int32_t> starts(columns + 2);
  for_each_entry([&](Entry entry) { ++starts[entry.column + std::size_t{2}]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> rows(starts.back());
  std::vector<double> values(starts.back());
  for_each_entry([&](Entry entry) {
    const std::int32_t at = starts[entry.column + 1]++;
    rows[at] = entry.row;
    values[at] = entry.value;
  });
  starts.pop_back();
  return {std::move(starts), std::move(rows), std::move(values)};
}

Columns transpose(const Columns& matrix, std::int64_t rows) {
  return sort_by_column(rows, [&](auto visit) {
    for (std::int32_t column = 0; column < matrix.count(); ++column)
      for (std::int32_t at = matrix.starts[column]; at < matrix.starts[column + 1]; ++at)
        visit({column, matrix.rows[at], matrix.values[at]});
  });
}

bool has_sorted_rows(const Columns& matrix) {
  const auto rows = matrix.rows.begin();
  for (std::int32_t column = 0; column < matrix.count(); ++column)
    if (!std::is_sorted(rows + matrix.starts[column], rows + matrix.starts[column + 1]))
      return false;
  return true;
}

void sum_repeats(Columns& matrix) {
  auto& [starts, rows, values] = matrix;
  std::int32_t kept = 0;
  for (std::int32_t column = 0, at = 0; column < matrix.count(); ++column) {
    for (; at < starts[column + 1]; ++at) {
      if (kept > starts[column] && rows[kept - 1] == rows[at]) {
        values[kept - 1] += values[at];
      } else {
        rows[kept] = rows[at];
        values[kept++] = values[at];
      }
    }
    starts[column + 1] = kept;
  }
  rows.resize(kept);
  values.resize(kept);
}

}  // namespace

SparseMatrix<double> assemble(const Header& header, std::vector<Entry> entries) {
  const bool mirrored = header.symmetry != Symmetry::general;
  const bool negated = header.symmetry == Symmetry::skew;
  Columns matrix = sort_by_column(header.columns, [&](auto visit) {
    for (const Entry& entry : entries) {
      visit(entry);
      if (mirrored && entry.row != entry.column)
        visit({entry.column, entry.row, negated ? -entry.value : entry.value});
    }
  });
  entries = std::vector<Entry>();  // Lowers the peak memory.
  // A file ordered by rows or by columns is sorted by now.
  if (!has_sorted_rows(matrix)) {
    matrix = transpose(matrix, header.rows);
    matrix = transpose(matrix, header.columns);
  }
  sum_repeats(matrix);
  return {Pattern::csc(header.rows, header.columns, matrix.starts, matrix.rows),
          std::move(matrix.values)};
}

}  // namespace symplan::io
