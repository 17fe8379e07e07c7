#include "symbolic/sorted_rows.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include <symplan/error.hpp>

namespace symplan::symbolic {
namespace {

void check_places(Offset places) {
  if (places > kMaxIndex)
    throw Error("too large: the matrix needs up to " + std::to_string(places) +
                " entries, where the limit is " + std::to_string(kMaxIndex));
}

// `produce` calls emit(row, column, source), for each row with the columns ascending.
template <class Produce>
SortedRows collect_rows(Index size, Produce produce) {
  Lists<Index> columns;
  Array<Index> sources;
  collect_entries(size, columns, sources, produce);
  return {std::move(columns), std::move(sources)};
}

template <class Visit>
void for_each_in_row(const SortedRows& rows, Index row, Visit visit) {
  const Extent places = rows.places(row);
  for (Offset place = places.begin; place < places.end; ++place)
    visit(rows.columns()[place], rows.source(place));
}

bool has_whole_diagonal(const Pattern& pattern) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  for (Index line = 0; line + 1 < count_of(starts); ++line) {
    const auto own = indices.subspan(starts[line], starts[line + 1] - starts[line]);
    if (own.empty() || (own.back() != line && std::ranges::find(own, line) == own.end()))
      return false;
  }
  return true;
}

SortedRows sort_lines(const Pattern& pattern, Array<Repeat>& repeats) {
  check_places(pattern.entries() + pattern.rows());
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  Lists<Index> columns;
  Array<Index> sources;
  columns.items.reserve(pattern.entries() + pattern.rows());
  sources.reserve(columns.items.capacity());

  std::vector<std::pair<Index, Index>> terms;
  for (Index line = 0; line < pattern.rows(); ++line) {
    terms.clear();
    for (Index entry = starts[line]; entry < starts[line + 1]; ++entry)
      terms.emplace_back(indices[entry], entry);
    if (std::ranges::find(terms, line, &std::pair<Index, Index>::first) == terms.end())
      terms.emplace_back(line, kNone);
    if (!std::ranges::is_sorted(terms)) std::ranges::sort(terms);
    Index previous = kNone;
    for (const auto& [column, entry] : terms) {
      if (std::exchange(previous, column) == column) {
        repeats.push_back({sources.back(), entry});
      } else {
        columns.items.push_back(column);
        sources.push_back(entry);
      }
    }
    columns.close_list();
  }
  return {std::move(columns), std::move(sources)};
}

}  // namespace

struct SortedRows::Arrays {
  Lists<Index> columns;
  Array<Index> sources;
  std::optional<Pattern> pattern;
};

SortedRows::SortedRows(Lists<Index> columns, Array<Index> sources)
    : arrays_(std::make_shared<const Arrays>(Arrays{std::move(columns), std::move(sources), {}})),
      starts_(arrays_->columns.starts),
      columns_(arrays_->columns.items),
      sources_(arrays_->sources) {}

SortedRows::SortedRows(const Pattern& pattern)
    : arrays_(std::make_shared<const Arrays>(
          Arrays{{{pattern.starts().begin(), pattern.starts().end()}, {}}, {}, pattern})),
      starts_(arrays_->columns.starts),
      columns_(pattern.indices()) {}

Offset SortedRows::diagonal_place(Index row) const {
  const std::span<const Index> columns = (*this)[row];
  return starts_[row] + (std::ranges::lower_bound(columns, row) - columns.begin());
}

void SortedRows::to_sources(std::span<Index> places) const {
  if (sources_.empty()) return;
  for (Index& place : places) {
    const Index source = sources_[std::max(place, 0)];
    place = place < 0 ? place : source;
  }
}

SortedRows SortedRows::in_own_places() const {
  SortedRows rows = *this;
  rows.sources_ = {};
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
  const auto outermost = [&](Index row) {
    return side == Side::left ? rows[row].back() : rows[row].front();
  };
  Index row = 0;
  while (row < rows.size() && outermost(row) == row) ++row;
  if (row == rows.size()) return rows;

  Lists<Index> columns;
  Array<Index> sources;
  columns.starts.reserve(rows.starts().size());
  columns.items.reserve(divide_up(rows.columns().size() + rows.size(), 2));
  sources.reserve(columns.items.capacity());
  for (row = 0; row < rows.size(); ++row) {
    for_each_in_row(rows, row, [&](Index column, Index source) {
      if (side == Side::left ? column > row : column < row) return;
      columns.items.push_back(column);
      sources.push_back(source);
    });
    columns.close_list();
  }
  return {std::move(columns), std::move(sources)};
}

SortedRows transposed(const SortedRows& rows) {
  // Counting needs no rows, and so no loop that ends unpredictably.
  bool is_counting = true;
  return collect_rows(rows.size(), [&](auto emit) {
    if (std::exchange(is_counting, false))
      for (const Index column : rows.columns()) emit(column, kNone, kNone);
    else
      for (Index row = 0; row < rows.size(); ++row)
        for_each_in_row(rows, row, [&](Index column, Index source) { emit(column, row, source); });
  });
}

SortedRows mirrored(const SortedRows& triangle) {
  const Index size = triangle.size();
  const Offset places = 2 * std::ssize(triangle.columns()) - size;
  check_places(places);
  Lists<Index> columns{Array<Offset>(size + 1), Array<Index>(places)};
  Array<Index> sources(places);
  Array<Index> next(size);
  for (const Index column : triangle.columns()) ++next[column];
  for (Index row = 0; row < size; ++row) {
    columns.starts[row + 1] = columns.starts[row] + next[row] + triangle.length(row) - 1;
    next[row] = static_cast<Index>(columns.starts[row]);
  }
  for (Index row = 0; row < size; ++row) {
    Index own = next[row];
    for_each_in_row(triangle, row, [&](Index column, Index source) {
      next[row] = own;  // where the diagonal meets itself
      const Index mirror = next[column]++;
      columns.items[mirror] = row;
      columns.items[own] = column;
      sources[mirror] = sources[own++] = source;
    });
    next[row] = own;
  }
  return {std::move(columns), std::move(sources)};
}

SortedRows reversed(const SortedRows& rows) {
  const Index size = rows.size();
  const Offset places = std::ssize(rows.columns());
  Lists<Index> columns{Array<Offset>(size + 1), Array<Index>(places)};
  Array<Index> sources(places);
  for (Index row = 0; row <= size; ++row) columns.starts[row] = places - rows.starts()[size - row];
  for (Offset place = 0; place < places; ++place) {
    columns.items[place] = size - 1 - rows.columns()[places - 1 - place];
    sources[place] = rows.source(places - 1 - place);
  }
  return {std::move(columns), std::move(sources)};
}

SortedRows renumbered(const SortedRows& rows, std::span<const Index> order) {
  const SortedRows columns = transposed(rows);
  const auto number = inverse_of(order);
  return collect_rows(rows.size(), [&](auto emit) {
    for (Index column = 0; column < rows.size(); ++column)
      for_each_in_row(columns, order[column],
                      [&](Index row, Index source) { emit(number[row], column, source); });
  });
}

}  // namespace symplan::symbolic
