#include "symbolic/sorted_rows.hpp"

#include <algorithm>
#include <string>

#include <symplan/error.hpp>

namespace symplan::symbolic {
namespace {

// For each place, how many earlier ones have the same column. Sets each column's total.
//
// With these, a sort by columns needs no cursors. Reading a cursor that may just have been moved
// would wait for every earlier store whose address comes from one.
RawArray<Index> ranks_in_columns(const SortedRows& rows, std::span<Index> totals) {
  std::ranges::fill(totals, 0);
  RawArray<Index> ranks(rows.columns().size());
  for (std::size_t place = 0; place < ranks.size(); ++place)
    ranks[place] = totals[rows.columns()[place]]++;
  return ranks;
}

bool has_whole_diagonal(const Pattern& pattern) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  for (Index line = 0; line + 1 < count_of(starts); ++line) {
    const auto own = indices.subspan(starts[line], starts[line + 1] - starts[line]);
    if (own.empty()) return false;
    if (own.back() != line && own.front() != line && std::ranges::find(own, line) == own.end())
      return false;
  }
  return true;
}

SortedRows sort_lines(const Pattern& pattern, Array<Repeat>& repeats) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  SortedRows::Arrays sorted(pattern.rows(), pattern.entries() + pattern.rows());
  std::vector<std::pair<Index, Index>> terms;
  for (Index line = 0, place = 0; line < pattern.rows(); sorted.starts[++line] = place) {
    terms.clear();
    for (Index entry = starts[line]; entry < starts[line + 1]; ++entry)
      terms.emplace_back(indices[entry], entry);
    if (std::ranges::find(terms, line, &std::pair<Index, Index>::first) == terms.end())
      terms.emplace_back(line, kNone);
    if (!std::ranges::is_sorted(terms)) std::ranges::sort(terms);
    Index previous = kNone;
    for (const auto& [column, entry] : terms) {
      if (std::exchange(previous, column) == column) {
        repeats.push_back({sorted.sources[place - 1], entry});
      } else {
        sorted.columns[place] = column;
        sorted.sources[place++] = entry;
      }
    }
  }
  return SortedRows(std::move(sorted));
}

}  // namespace

SortedRows::Arrays::Arrays(Index size, Offset places) {
  if (places > kMaxIndex)
    throw Error("too large: the matrix needs up to " + std::to_string(places) +
                " entries, where the limit is " + std::to_string(kMaxIndex));
  starts.resize(size + 1);
  starts.front() = 0;
  columns.resize(places);
  sources.resize(places);
}

SortedRows::SortedRows(Arrays arrays)
    : starts_(arrays.starts),
      columns_(arrays.columns.data(), starts_.back()),
      sources_(arrays.sources.data(), starts_.back()) {
  owner_ = std::make_shared<const std::pair<RawArray<Index>, RawArray<Index>>>(
      std::move(arrays.starts), std::move(arrays.columns));
  sources_owner_ = std::make_shared<const RawArray<Index>>(std::move(arrays.sources));
}

SortedRows::SortedRows(const Pattern& pattern)
    : owner_(std::make_shared<const Pattern>(pattern)),
      starts_(pattern.starts()),
      columns_(pattern.indices()) {}

Offset SortedRows::diagonal_place(Index row) const {
  const std::span<const Index> columns = (*this)[row];
  return starts_[row] + (std::ranges::lower_bound(columns, row) - columns.begin());
}

SortedRows SortedRows::with_sources(RawArray<Index> sources) const {
  SortedRows rows = *this;
  rows.sources_ = sources;
  rows.sources_owner_ =
      sources.empty() ? nullptr : std::make_shared<const RawArray<Index>>(std::move(sources));
  return rows;
}

// Every index that fails to rise must begin a line. Counting them takes no branch.
bool lines_ascend(const Pattern& pattern) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  Index falls = 0;
  for (std::size_t at = 1; at < indices.size(); ++at)
    falls += static_cast<Index>(indices[at] <= indices[at - 1]);
  for (std::size_t line = 1; line + 1 < starts.size(); ++line)
    if (const Index at = starts[line]; at > 0 && at < starts[line + 1])
      falls -= static_cast<Index>(indices[at] <= indices[at - 1]);
  return falls == 0;
}

SortedLines::SortedLines(const Pattern& pattern)
    : lines(lines_ascend(pattern) && has_whole_diagonal(pattern) ? SortedRows(pattern)
                                                                 : sort_lines(pattern, repeats)) {}

SortedRows half_of(const SortedRows& rows, Side side) {
  const Index size = rows.size();
  const auto outermost = [&](Index row) {
    return side == Side::left ? rows[row].back() : rows[row].front();
  };
  Index row = 0;
  while (row < size && outermost(row) == row) ++row;
  if (row == size) return rows;

  // Room that is never written costs nothing.
  SortedRows::Arrays half(size, std::ssize(rows.columns()));
  Index kept = 0;
  for (row = 0; row < size; half.starts[++row] = kept) {
    Offset place = rows.places(row).begin;
    while (side == Side::right && rows.columns()[place] < row) ++place;
    const Index stop = side == Side::left ? row : rows[row].back();
    do {
      half.columns[kept] = rows.columns()[place];
      half.sources[kept] = rows.source(place++);
    } while (half.columns[kept++] != stop);
  }
  return SortedRows(std::move(half));
}

Transposition transposition_of(const SortedRows& rows) {
  const Index size = rows.size();
  SortedRows::Arrays result(size, std::ssize(rows.columns()));
  RawArray<Index> places = ranks_in_columns(rows, std::span(result.starts).subspan(1));
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  for (Index row = 0; row < size; ++row)
    for (auto [place, end] = rows.places(row); place < end; ++place) {
      const Index mirror = places[place] += result.starts[rows.columns()[place]];
      result.columns[mirror] = row;
      result.sources[mirror] = rows.source(place);
    }
  return {SortedRows(std::move(result)), std::move(places)};
}

// A row of the whole is a row and a column of the triangle, which overlap in the diagonal.
SortedRows mirrored(const SortedRows& triangle, Side side) {
  const Index size = triangle.size();
  SortedRows::Arrays whole(size, 2 * std::ssize(triangle.columns()) - size);
  RawArray<Index> column_starts(size);
  const RawArray<Index> ranks = ranks_in_columns(triangle, column_starts);
  for (Index row = 0, start = 0; row < size; whole.starts[++row] = start) {
    const Index beside = triangle.length(row) - 1;
    start += beside + std::exchange(column_starts[row], start + (side == Side::left ? beside : 0));
  }
  for (Index row = 0; row < size; ++row) {
    auto [place, end] = triangle.places(row);
    Offset own = side == Side::left ? whole.starts[row] : whole.starts[row + 1] - (end - place);
    for (; place < end; ++place, ++own) {
      const Index column = triangle.columns()[place], mirror = column_starts[column] + ranks[place];
      whole.columns[mirror] = row;
      whole.columns[own] = column;
      whole.sources[mirror] = whole.sources[own] = triangle.source(place);
    }
  }
  return SortedRows(std::move(whole));
}

SortedRows reversed(const SortedRows& rows) {
  const Index size = rows.size(), places = count_of(rows.columns());
  SortedRows::Arrays result(size, places);
  std::transform(rows.starts().rbegin(), rows.starts().rend(), result.starts.begin(),
                 [=](Index start) { return places - start; });
  std::transform(rows.columns().rbegin(), rows.columns().rend(), result.columns.begin(),
                 [=](Index column) { return size - 1 - column; });
  for (Index place = 0; place < places; ++place)
    result.sources[place] = rows.source(places - 1 - place);
  return SortedRows(std::move(result));
}

// Transposing twice sorts the rows.
SortedRows renumbered(const SortedRows& rows, std::span<const Index> order) {
  const auto number = inverse_of(order);
  SortedRows::Arrays unsorted(rows.size(), std::ssize(rows.columns()));
  for (Index row = 0, at = 0; row < rows.size(); unsorted.starts[++row] = at)
    for (auto [place, end] = rows.places(order[row]); place < end; ++place, ++at) {
      unsorted.columns[at] = number[rows.columns()[place]];
      unsorted.sources[at] = rows.source(place);
    }
  const SortedRows columns = transposed(SortedRows(std::move(unsorted)));
  return transposed(columns);
}

}  // namespace symplan::symbolic
