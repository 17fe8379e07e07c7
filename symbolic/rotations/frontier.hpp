// The dependencies of a sequence of rotations: each waits for the last one on each of its lines.
// A line is a row or a column of the matrix, whichever is rotated.
#pragma once

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

struct LinePair {
  Index x, y;

  Index other(Index line) const { return line == x ? y : x; }
};

/// Knows, as rotations are taken, which one is next on each line.
class Frontier {
 public:
  explicit Frontier(Index lines) : next_on_(lines, kNone) {}

  /// Starts on a sequence. All of the last one must have been taken.
  void start(std::span<const LinePair> pairs) {
    pairs_ = pairs;
    followers_.resize(pairs.size());
    for (Index rotation = count_of(pairs) - 1; rotation >= 0; --rotation)
      followers_[rotation] = {std::exchange(next_on_[pairs[rotation].x], rotation),
                              std::exchange(next_on_[pairs[rotation].y], rotation)};
  }

  /// The next rotation on the line if it waits for no other, else kNone.
  Index ready_on(Index line) const {
    const Index next = next_on_[line];
    return next != kNone && next_on_[pairs_[next].other(line)] == next ? next : kNone;
  }

  /// Whether the rotation is taken, if all before it in the sequence are.
  bool has_passed(Index rotation) const { return next_on_[pairs_[rotation].x] != rotation; }

  void take(Index rotation) {
    next_on_[pairs_[rotation].x] = followers_[rotation].first;
    next_on_[pairs_[rotation].y] = followers_[rotation].second;
  }

  /// Undoes the latest take().
  void put_back(Index rotation) {
    next_on_[pairs_[rotation].x] = next_on_[pairs_[rotation].y] = rotation;
  }

  /// The next rotation on each of this one's lines, or kNone.
  std::pair<Index, Index> followers(Index rotation) const { return followers_[rotation]; }

 private:
  std::span<const LinePair> pairs_;
  Array<Index> next_on_;
  Array<std::pair<Index, Index>> followers_;
};

}  // namespace symplan::symbolic
