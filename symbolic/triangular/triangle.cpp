#include "symbolic/triangular/triangle.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// Calls visit(step, entry) for a line of the pattern. The steps ascend if the line is sorted.
template <class Visit>
void for_each_in_line(std::span<const Index> starts, std::span<const Index> indices,
                      StepOrder order, Index line, Visit visit) {
  const Index begin = starts[order(line)], end = starts[order(line) + 1];
  if (order.is_reversed)
    for (Index entry = end - 1; entry >= begin; --entry)
      visit(order.size - 1 - indices[entry], entry);
  else
    for (Index entry = begin; entry < end; ++entry) visit(indices[entry], entry);
}

// Sorts each row, and leaves one entry for each column.
void tidy_rows(LowerTriangle& triangle, EntryRoles& roles) {
  Lists<Index>& needs = triangle.needs;
  Array<std::pair<Index, Source>> entries;
  Offset kept = 0;
  for (Index row = 0; row < needs.size(); ++row) {
    entries.clear();
    for (Offset at = needs.starts[row]; at < needs.starts[row + 1]; ++at)
      entries.emplace_back(needs.items[at], triangle.sources[at]);
    std::sort(entries.begin(), entries.end());
    needs.starts[row] = kept;
    for (const auto& [column, source] : entries) {
      if (kept > needs.starts[row] && needs.items[kept - 1] == column) {
        roles.repeats.push_back({triangle.sources[kept - 1], source});
      } else {
        needs.items[kept] = column;
        triangle.sources[kept++] = source;
      }
    }
  }
  needs.starts.back() = kept;
  needs.items.resize(kept);
  triangle.sources.resize(kept);
}

// Each of these two returns whether the rows came out tidy.
template <class Diagonal>
bool copy_rows(const Pattern& pattern, LowerTriangle& triangle, Diagonal note_diagonal) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  Lists<Index>& needs = triangle.needs;
  needs.starts.resize(starts.size());
  needs.items.resize(indices.size());
  triangle.sources.resize(indices.size());
  bool tidy = true;
  Offset kept = 0;
  for (Index row = 0; row < triangle.order.size; ++row) {
    Index previous = kNone;
    for_each_in_line(starts, indices, triangle.order, row, [&](Index column, Source entry) {
      if (column >= row) return note_diagonal(row, column, entry);
      tidy &= std::exchange(previous, column) < column;
      needs.items[kept] = column;
      triangle.sources[kept++] = entry;
    });
    needs.starts[row + 1] = kept;
  }
  needs.items.resize(kept);
  triangle.sources.resize(kept);
  return tidy;
}

template <class Diagonal>
bool transpose_columns(const Pattern& pattern, LowerTriangle& triangle, Diagonal note_diagonal) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  bool first_pass = true;
  collect_entries(triangle.order.size, triangle.needs, triangle.sources, [&](auto emit) {
    for (Index column = 0; column < triangle.order.size; ++column)
      for_each_in_line(starts, indices, triangle.order, column, [&](Index row, Source entry) {
        if (row > column)
          emit(row, column, entry);
        else if (first_pass)
          note_diagonal(row, column, entry);
      });
    first_pass = false;
  });
  for (Index row = 0; row < triangle.order.size; ++row)
    if (const auto needs = triangle.needs[row]; std::ranges::adjacent_find(needs) != needs.end())
      return false;
  return true;
}

}  // namespace

LowerTriangle lower_triangle_of(const Pattern& pattern, Triangle half, bool transposed,
                                EntryRoles& roles) {
  LowerTriangle triangle;
  triangle.order = {pattern.rows(), (half == Triangle::upper) != transposed};
  triangle.zero = static_cast<Source>(pattern.entries());
  triangle.reciprocals.resize(pattern.rows());
  std::iota(triangle.reciprocals.begin(), triangle.reciprocals.end(), triangle.zero + 1);

  roles.diagonals.assign(pattern.rows(), triangle.zero);
  const auto note_diagonal = [&](Index row, Index column, Source entry) {
    if (row != column)
      ++roles.ignored;
    else if (roles.diagonals[row] == triangle.zero)
      roles.diagonals[row] = entry;
    else
      roles.repeats.push_back({roles.diagonals[row], entry});
  };
  const bool tidy = pattern.is_csr() != transposed
                        ? copy_rows(pattern, triangle, note_diagonal)
                        : transpose_columns(pattern, triangle, note_diagonal);
  if (!tidy) tidy_rows(triangle, roles);
  return triangle;
}

Dependents dependents_of(const LowerTriangle& triangle) {
  const Lists<Index>& needs = triangle.needs;
  Dependents dependents;
  collect_entries(needs.size(), dependents.rows, dependents.sources, [&](auto emit) {
    for (Index row = 0; row < needs.size(); ++row)
      for (Offset at = needs.starts[row]; at < needs.starts[row + 1]; ++at)
        emit(triangle.order(needs.items[at]), triangle.order(row), triangle.sources[at]);
  });

  // A far longer column is not worth reading.
  constexpr Offset kLongestCover = 32;
  const auto earlier = [order = triangle.order](Index a, Index b) { return order(a) < order(b); };
  dependents.first_covers_rest.resize(needs.size());
  for (Index column = 0; column < needs.size(); ++column) {
    const auto rows = dependents.rows[column];
    dependents.first_covers_rest[column] = static_cast<char>(
        rows.size() > 1 &&
        dependents.rows.length(rows.front()) < kLongestCover * std::ssize(rows) &&
        std::ranges::includes(dependents.rows[rows.front()], rows.subspan(1), earlier));
  }
  return dependents;
}

}  // namespace symplan::symbolic
