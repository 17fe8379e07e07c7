#include "symbolic/rotations/waves.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// A shorter wave does not repay loading and storing the lines that it holds.
constexpr Index kLeastTurns = 8;

class Fuser {
 public:
  Fuser(Index slots, std::span<const LinePair> pairs) : pairs_(pairs), frontier_(slots) {
    frontier_.start(pairs);
    result_.turns.reserve(pairs.size());
  }

  // From the first rotation that is left, tries each way to walk on, and keeps the best.
  Waves fuse() {
    Waves trial, best;
    for (Index seed = 0; seed < count_of(pairs_); ++seed) {
      if (frontier_.has_passed(seed)) continue;
      Offset best_gain = -1;
      for (const Index held : {pairs_[seed].x, pairs_[seed].y})
        for (const bool shifts : {true, false}) {
          walk(held, shifts, trial);
          for (auto turn = trial.turns.rbegin(); turn != trial.turns.rend(); ++turn)
            frontier_.put_back(turn->rotation);
          if (gain(trial) <= best_gain) continue;
          best_gain = gain(trial);
          std::swap(best, trial);
        }
      keep(best);
    }
    return std::move(result_);
  }

 private:
  static Offset gain(const Waves& walk) {
    return 2 * std::ssize(walk.turns) - std::ssize(walk.ports) - std::ssize(walk.waves);
  }

  bool holds(Index line) const { return std::ranges::find(held_, line) != held_.end(); }

  // The line that the line's next rotation pairs it with, if that rotation is ready; else kNone.
  Index partner_of(Index line) const {
    const Index rotation = frontier_.ready_on(line);
    return rotation == kNone ? kNone : pairs_[rotation].other(line);
  }

  // Takes steps while any held line has a rotation ready. Each change of the held lines, as when
  // a sweep joins or ends, begins another wave.
  void walk(Index first_held, bool shifts, Waves& walk) {
    walk.waves.clear();
    walk.turns.clear();
    walk.ports.clear();
    held_.assign(1, first_held);
    for (bool goes_on = false; !held_.empty();) {
      const Index in = partner_of(held_.front());
      if (in == kNone || holds(in)) {
        held_.erase(held_.begin());
        goes_on = false;
        continue;
      }
      const Index depth = step(in, shifts, walk);
      if (!std::exchange(goes_on, true) || depth != walk.waves.back().depth)
        walk.waves.push_back({0, static_cast<std::uint8_t>(depth), shifts});
      walk.waves.back().turns += depth;
    }
  }

  // Passes a line along the held ones, and one more if it can. Returns how many it met.
  Index step(Index in, bool shifts, Waves& walk) {
    Index line = in, depth = 0;
    for (; depth < kWaveDepth; ++depth) {
      const Index partner = partner_of(line);
      if (partner == kNone) break;
      if (depth == count_of(held_) && !holds(partner)) held_.push_back(partner);
      if (depth == count_of(held_) || held_[depth] != partner) break;
      const Index rotation = frontier_.ready_on(line);
      const auto [x, y] = pairs_[rotation];
      frontier_.take(rotation);
      walk.turns.push_back({rotation, static_cast<Slot>(x), static_cast<Slot>(y), y == partner});
      if (shifts) std::swap(held_[depth], line);
    }
    held_.resize(depth);
    walk.ports.push_back({static_cast<Slot>(in), static_cast<Slot>(line)});
    return depth;
  }

  void keep(const Waves& walk) {
    for (const Turn turn : walk.turns) frontier_.take(turn.rotation);
    result_.turns.insert(result_.turns.end(), walk.turns.begin(), walk.turns.end());
    auto ports = walk.ports.begin();
    for (const Wave wave : walk.waves) {
      const Index steps = wave.turns / wave.depth;
      if (wave.turns >= kLeastTurns) {
        result_.waves.push_back(wave);
        result_.ports.insert(result_.ports.end(), ports, ports + steps);
      } else if (result_.waves.empty() || result_.waves.back().depth > 0) {
        result_.waves.push_back({wave.turns, 0, false});
      } else {
        result_.waves.back().turns += wave.turns;
      }
      ports += steps;
    }
  }

  std::span<const LinePair> pairs_;
  Frontier frontier_;
  std::vector<Index> held_;
  Waves result_;
};

}  // namespace

Waves fuse_into_waves(Index slots, std::span<const LinePair> pairs) {
  return Fuser(slots, pairs).fuse();
}

}  // namespace symplan::symbolic
