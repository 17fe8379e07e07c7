#include "symbolic/triangular/reach.hpp"

#include <algorithm>
#include <bit>

namespace symplan::symbolic {
namespace {

constexpr int kBits = 64;
// Reading this many words of marks costs about as much as sorting costs for one vertex.
constexpr Offset kWordsPerVertex = 24;

}  // namespace

// Depth first, with a stack in place of recursion. A triangle's numbering is already an order in
// which to solve, so the search need not record when it leaves a vertex.
std::span<const Index> ReachFinder::find(const Dependents& dependents,
                                         std::span<const Index> seeds) {
  const Lists<Index>& successors = dependents.rows;
  if (marks_.empty()) {
    stack_.resize(successors.size());
    found_.resize(successors.size());
    marks_.resize(divide_up(Offset{successors.size()}, kBits));
  }

  std::uint64_t* const marks = marks_.data();
  Index* top = stack_.data();
  const auto visit = [&](std::span<const Index> vertices) {
    for (const std::uint32_t vertex : vertices) {
      const std::uint64_t bit = std::uint64_t{1} << vertex % kBits;
      if ((marks[vertex / kBits] & bit) != 0) continue;
      marks[vertex / kBits] |= bit;
      *top++ = static_cast<Index>(vertex);
    }
  };
  Index* found = found_.data();
  for (visit(seeds); top != stack_.data(); ++found) {
    const Index vertex = *found = *--top;
    visit(dependents.first_covers_rest[vertex] != 0 ? successors[vertex].first(1)
                                                    : successors[vertex]);
  }

  count_ = static_cast<Index>(found - found_.data());
  sort_and_unmark({found_.data(), found});
  return {found_.data(), found};
}

void ReachFinder::sort_and_unmark(std::span<Index> found) {
  if (std::ssize(marks_) > kWordsPerVertex * std::ssize(found)) {
    std::sort(found.begin(), found.end());
    for (const Index vertex : found) marks_[vertex / kBits] = 0;
    return;
  }
  auto next = found.begin();
  for (Index word = 0; next != found.end(); ++word)
    for (std::uint64_t bits = std::exchange(marks_[word], 0); bits != 0; bits &= bits - 1)
      *next++ = word * kBits + std::countr_zero(bits);
}

std::span<const Index> ReachFinder::places() {
  for (Index place = 0; place < count_; ++place) stack_[found_[place]] = place;
  return stack_;
}

}  // namespace symplan::symbolic
