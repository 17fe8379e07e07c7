#include "symbolic/rotations/analysis.hpp"

#include <algorithm>

namespace symplan::symbolic {

RotationAnalysis::RotationAnalysis(Index lines, std::span<const LinePair> pairs)
    : lines(lines), levels(pairs.size()), program(StagePlanner(lines).plan(pairs)) {
  Frontier frontier(lines);
  frontier.start(pairs);
  Index level_count = 0;
  for (Index rotation = 0; rotation < count_of(pairs); ++rotation) {
    auto [first, second] = frontier.followers(rotation);
    if (first > second) std::swap(first, second);
    if (first != kNone && first != second) successors.items.push_back(first);
    if (second != kNone) successors.items.push_back(second);
    successors.close_list();

    const Index next_level = levels[rotation] + 1;
    for (const Index next : successors[rotation]) levels[next] = std::max(levels[next], next_level);
    level_count = std::max(level_count, next_level);
  }
  level_sets = members_of(levels, level_count);
}

}  // namespace symplan::symbolic
