#include "symbolic/iterative/sorted_rows.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include <symplan/error.hpp>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {
namespace {

struct Term {
  Index column, entry;

  bool operator<(const Term& other) const {
    return column != other.column ? column < other.column : entry < other.entry;
  }
};

bool contains(Part part, Index row, Index column) {
  if (!(row > column ? part.lower : part.upper)) return row == column;
  return part.block_size == 0 || row / part.block_size == column / part.block_size;
}

// Calls visit(row, column, entry) for each term that is kept. The usual case has a loop of its own,
// with no renumbering and no blocks.
template <class Visit>
void for_each_term(const Pattern& pattern, Triangle triangle, Part part,
                   std::span<const Index> number, Visit visit) {
  const auto visit_all = [&](auto renumber, auto is_kept) {
    pattern.for_each_entry([=](Index row, Index column, Index entry) {
      if (!is_read(triangle, row, column)) return;
      const Index i = renumber(row), j = renumber(column);
      if (is_kept(i, j)) visit(i, j, entry);
      if (triangle != Triangle::both && i != j && is_kept(j, i)) visit(j, i, entry);
    });
  };
  if (number.empty() && part.block_size == 0 && part.lower)
    visit_all(std::identity(), [upper = part.upper](Index i, Index j) { return upper || i >= j; });
  else
    visit_all([=](Index unknown) { return number.empty() ? unknown : number[unknown]; },
              [=](Index i, Index j) { return contains(part, i, j); });
}

// Rows may be unsorted, and may have repeats.
SortedRows raw_rows(const Pattern& pattern, Triangle triangle, Part part,
                    std::span<const Index> order) {
  const std::vector<Index> number = inverse_of(order);
  if (const Offset most = (triangle == Triangle::both ? 1 : 2) * pattern.entries() + pattern.rows();
      most > kMaxIndex)
    throw Error("too large: the matrix needs up to " + std::to_string(most) +
                " entries, where the limit is " + std::to_string(kMaxIndex));
  SortedRows rows;
  collect_entries(pattern.rows(), rows.columns, rows.values.sources,
                  [&](auto emit) { for_each_term(pattern, triangle, part, number, emit); });
  return rows;
}

bool is_tidy(const Lists<Index>& columns) {
  for (Index row = 0; row < columns.size(); ++row) {
    Index last = kNone;
    bool ascends = true, has_diagonal = false;
    for (const Index column : columns[row]) {
      ascends &= std::exchange(last, column) < column;
      has_diagonal |= column == row;
    }
    if (!ascends || !has_diagonal) return false;
  }
  return true;
}

void append_row(Index row, std::span<const Term> terms, SortedRows& rows) {
  Index last = kNone;
  const auto append = [&](Index column, Index entry) {
    rows.columns.items.push_back(last = column);
    rows.values.sources.push_back(entry);
  };
  for (const Term term : terms) {
    if (last < row && row < term.column) append(row, kNone);
    if (term.column != last)
      append(term.column, term.entry);
    else
      rows.values.repeats.push_back({std::ssize(rows.columns.items) - 1, term.entry});
  }
  if (last < row) append(row, kNone);
  rows.columns.close_list();
}

}  // namespace

ValueMap rearranged(const ValueMap& map, Array<Index> origins) {
  ValueMap result{std::move(origins), map.repeats};
  if (!map.repeats.empty()) {
    Array<Offset> destinations(map.sources.size());
    for (Offset place = 0; place < std::ssize(result.sources); ++place)
      if (result.sources[place] != kNone) destinations[result.sources[place]] = place;
    for (ValueMap::Repeat& repeat : result.repeats) repeat.place = destinations[repeat.place];
  }
  for (Index& source : result.sources)
    if (source != kNone) source = map.sources[source];
  return result;
}

SortedRows sorted_rows(const Pattern& pattern, Triangle triangle, Part part,
                       std::span<const Index> order) {
  // Rows arrive sorted from any CSC or sorted CSR pattern that is not renumbered.
  SortedRows raw = raw_rows(pattern, triangle, part, order);
  if (is_tidy(raw.columns)) return raw;

  SortedRows rows;
  rows.columns.items.reserve(raw.columns.items.size());
  rows.values.sources.reserve(raw.columns.items.size());
  Array<Term> terms;
  for (Index row = 0; row < raw.columns.size(); ++row) {
    terms.clear();
    for (Offset place = raw.columns.starts[row]; place < raw.columns.starts[row + 1]; ++place)
      terms.push_back({raw.columns.items[place], raw.values.sources[place]});
    std::sort(terms.begin(), terms.end());
    append_row(row, terms, rows);
  }
  return rows;
}

ValueMap block_columns(const Pattern& pattern, Triangle triangle, Index width) {
  const SortedRows rows = sorted_rows(pattern, triangle, {.block_size = width});
  Array<Index> origins(Offset{pattern.rows()} * width, kNone);
  Index origin = 0;
  for (Index row = 0; row < pattern.rows(); ++row)
    for (const Offset column : rows.columns[row]) origins[column * width + row % width] = origin++;
  return rearranged(rows.values, std::move(origins));
}

RowSchedule elimination_schedule(const SortedRows& lower, int threads) {
  const Index size = lower.columns.size();
  // Every valid order gives the same bits, and one thread needs no levels to find one.
  if (threads == 1) return in_one_task(size, 1);

  Lists<Index> needs;
  needs.items.reserve(lower.columns.items.size());
  for (Index row = 0; row < size; ++row)
    needs.push_list(lower.columns[row].first(lower.columns.length(row) - 1));
  // An entry costs a division, and a pass over an earlier row.
  const double mean_length = static_cast<double>(needs.items.size()) / std::max(size, 1);
  return schedule_rows(needs, 8 + 2 * mean_length);
}

}  // namespace symplan::symbolic
