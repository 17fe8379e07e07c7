#include "symbolic/mirrors.hpp"

#include <algorithm>
#include <optional>

namespace symplan::symbolic {
namespace {

// An entry of either triangle, folded onto a column of the lower one.
struct Folded {
  Index row;
  Index entry;
  bool from_upper;

  bool operator<(const Folded& other) const {
    return std::pair(row, entry) < std::pair(other.row, other.entry);
  }
};

void add_position(std::span<const Folded> terms, Mirrors& mirrors) {
  if (terms.size() == 2 && terms[0].from_upper != terms[1].from_upper) {
    const bool upper_first = terms[0].from_upper;
    mirrors.pairs.push_back({terms[upper_first ? 1 : 0].entry, terms[upper_first ? 0 : 1].entry});
    return;
  }
  for (const Folded& term : terms)
    (term.from_upper ? mirrors.upper_terms : mirrors.lower_terms).items.push_back(term.entry);
  mirrors.lower_terms.close_list();
  mirrors.upper_terms.close_list();
}

// In sorted lines with a symmetric pattern, the mirrors of the entries after the diagonals come up
// in the order in which each line stores them. Nothing comes back from any other pattern.
std::optional<Mirrors> mirrors_of_sorted(const Pattern& pattern) {
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  Array<Index> unmatched(starts.begin(), starts.end());
  Mirrors mirrors;
  mirrors.pairs.reserve(indices.size() / 2);
  const bool is_csr = pattern.is_csr();
  for (Index line = 0; line + 1 < count_of(starts); ++line) {
    Index entry = unmatched[line], previous = line;
    if (entry < starts[line + 1] && indices[entry] == line)
      mirrors.diagonal_terms.items.push_back(entry++);
    mirrors.diagonal_terms.close_list();
    for (; entry < starts[line + 1]; ++entry) {
      const Index other = indices[entry], mirror = unmatched[other]++;
      if (other <= std::exchange(previous, other) || mirror == starts[other + 1] ||
          indices[mirror] != line)
        return std::nullopt;
      mirrors.pairs.push_back(is_csr ? Mirrors::Pair{mirror, entry} : Mirrors::Pair{entry, mirror});
    }
  }
  return mirrors;
}

Mirrors mirrors_of_any(const Pattern& pattern) {
  Lists<Folded> columns = collect_lists<Folded>(pattern.rows(), [&](auto emit) {
    pattern.for_each_entry([&](Index row, Index column, Index entry) {
      emit(std::min(row, column), Folded{std::max(row, column), entry, row < column});
    });
  });

  Mirrors mirrors;
  mirrors.pairs.reserve(pattern.entries() / 2);
  for (Index column = 0; column < columns.size(); ++column) {
    auto term = columns.items.begin() + columns.starts[column];
    const auto end = term + columns.length(column);
    std::sort(term, end);
    for (; term != end && term->row == column; ++term)
      mirrors.diagonal_terms.items.push_back(term->entry);
    mirrors.diagonal_terms.close_list();
    while (term != end) {
      const auto next = std::find_if(term, end, [&](Folded f) { return f.row != term->row; });
      add_position({term, next}, mirrors);
      term = next;
    }
  }
  return mirrors;
}

}  // namespace

Mirrors mirrors_of(const Pattern& pattern) {
  std::optional<Mirrors> mirrors = mirrors_of_sorted(pattern);
  return mirrors ? std::move(*mirrors) : mirrors_of_any(pattern);
}

}  // namespace symplan::symbolic
