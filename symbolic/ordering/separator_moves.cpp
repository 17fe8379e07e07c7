#include <algorithm>
#include <cstring>

#include "symbolic/ordering/separator.hpp"

namespace symplan::symbolic {
namespace {

// A pass gives up when the separator has grown by this factor.
constexpr double kMostGrowth = 1.3;

// Stacks of vertices, one for each eighth of a typical vertex's weight. A vertex may be in several.
class Offers {
 public:
  explicit Offers(double typical_weight) : scale_(static_cast<float>(8 / typical_weight)) {}

  void clear() {
    tops_.fill(kNone);
    highest_ = 0;
    offers_.clear();
  }

  void add(Index vertex, Index gain) {
    const auto stack = static_cast<int>(
        std::min(std::max(scale_ * static_cast<float>(gain) + kNoGain, 0.0F), kStacks - 1.0F));
    offers_.push_back({vertex, std::exchange(tops_[stack], count_of(offers_))});
    highest_ = std::max(highest_, stack);
  }

  /// The latest of the highest offers, or kNone.
  Index take() {
    while (highest_ > 0 && tops_[highest_] == kNone) --highest_;
    if (tops_[highest_] == kNone) return kNone;
    const Offer offer = offers_[tops_[highest_]];
    tops_[highest_] = offer.below;
    return offer.vertex;
  }

 private:
  static constexpr int kStacks = 256;
  static constexpr float kNoGain = 216.5;

  struct Offer {
    Index vertex, below;
  };

  float scale_;
  std::array<Index, kStacks> tops_{};
  int highest_ = 0;
  Array<Offer> offers_;
};

// A move takes a vertex from the separator to one side, and its neighbours on the other side into
// the separator. A pass moves only towards one side, goes on through losses for a while, and then
// returns to the best cut that it saw.
class Mover {
 public:
  Mover(const WeightedGraph& graph, Cut& cut)
      : graph_(graph),
        cut_(cut),
        gains_(graph.size()),
        offers_(std::accumulate(cut.weights.begin(), cut.weights.end(), 0.0) / graph.size()) {
    const Side* const end = cut.sides.data() + graph.size();
    for (const Side* at = cut.sides.data();
         (at = static_cast<const Side*>(std::memchr(at, kSeparator, end - at))) != nullptr; ++at)
      separator_.push_back(static_cast<Index>(at - cut.sides.data()));
  }

  bool improve_towards(Side side, Index most_losses) {
    to_ = side;
    from_ = 1 - side;
    offers_.clear();
    for (const Index vertex : separator_) offers_.add(vertex, gains_[vertex] = gain_of(vertex));

    const int patience = std::min(3 * count_of(separator_), most_losses);
    CutWeights best = cut_.weights;
    double least_badness = best.badness();
    std::size_t best_changes = 0;
    for (int losses = 0; losses < patience && move_best(); ++losses) {
      if (const double badness = cut_.weights.badness(); badness < least_badness) {
        least_badness = badness;
        best = cut_.weights;
        best_changes = changes_.size();
        losses = -1;
      } else if (cut_.weights[kSeparator] > kMostGrowth * best[kSeparator] + 4) {
        break;
      }
    }

    for (; changes_.size() > best_changes; changes_.pop_back()) {
      Side& changed = cut_.sides[changes_.back()];
      changed = changed == to_ ? kSeparator : from_;
    }
    cut_.weights = best;
    separator_.insert(separator_.end(), changes_.begin(), changes_.end());
    std::erase_if(separator_, [&](Index vertex) { return cut_.sides[vertex] != kSeparator; });
    changes_.clear();
    return best_changes > 0;
  }

 private:
  Index weight_to_pull(Index vertex) const {
    return graph_.weights[vertex] & -static_cast<Index>(cut_.sides[vertex] == from_);
  }

  Index gain_of(Index vertex) const {
    Index gain = graph_.weights[vertex];
    for (const Index neighbour : graph_.neighbours[vertex]) gain -= weight_to_pull(neighbour);
    return gain;
  }

  // The neighbours on one side, found without a branch.
  std::span<const Index> neighbours_on(Side side, Index vertex, Array<Index>& room) const {
    const std::span<const Index> neighbours = graph_.neighbours[vertex];
    if (room.size() < neighbours.size()) room.resize(2 * neighbours.size());
    std::size_t count = 0;
    for (const Index neighbour : neighbours) {
      room[count] = neighbour;
      count += static_cast<std::size_t>(cut_.sides[neighbour] == side);
    }
    return {room.data(), count};
  }

  void change(Index vertex, Side side) {
    cut_.weights[std::exchange(cut_.sides[vertex], side)] -= graph_.weights[vertex];
    cut_.weights[side] += graph_.weights[vertex];
    changes_.push_back(vertex);
  }

  // Gains only rise, so an outdated offer is never taken before the current one.
  bool move_best() {
    Index vertex = offers_.take();
    while (vertex != kNone && cut_.sides[vertex] != kSeparator) vertex = offers_.take();
    if (vertex == kNone) return false;
    change(vertex, to_);
    for (const Index pulled : neighbours_on(from_, vertex, pulled_)) {
      for (const Index relieved : neighbours_on(kSeparator, pulled, relieved_))
        offers_.add(relieved, gains_[relieved] += graph_.weights[pulled]);
      change(pulled, kSeparator);
      offers_.add(pulled, gains_[pulled] = gain_of(pulled));
    }
    return true;
  }

  const WeightedGraph& graph_;
  Cut& cut_;
  Array<Index> gains_;
  Array<Index> separator_;
  Offers offers_;
  Array<Index> changes_;
  Array<Index> pulled_, relieved_;
  Side to_ = 0, from_ = 1;
};

}  // namespace

void refine_by_moves(const WeightedGraph& graph, Cut& cut, const Persistence& persistence) {
  Mover mover(graph, cut);
  Side side = cut.weights[0] < cut.weights[1] ? 0 : 1;
  for (int pass = 0, failures = 0; pass < persistence.passes && failures < 2;
       ++pass, side = 1 - side)
    failures = mover.improve_towards(side, persistence.losses) ? 0 : failures + 1;
}

}  // namespace symplan::symbolic
