#include <algorithm>
#include <limits>

#include "symbolic/ordering/separator.hpp"

namespace symplan::symbolic {
namespace {

constexpr int kMostPasses = 12;
// A pass gives up after this many losses in a row, or when the separator has grown by this factor.
constexpr Index kMostLosses = 300;
constexpr double kMostGrowth = 1.3;

// A move takes a vertex from the separator to one side, and its neighbours on the other side into
// the separator. A pass moves only towards one side, goes on through losses for a while, and then
// returns to the best cut that it saw.
class Mover {
 public:
  Mover(const WeightedGraph& graph, Cut& cut) : graph_(graph), cut_(cut), gains_(graph.size()) {
    for (Index vertex = 0; vertex < graph.size(); ++vertex)
      if (cut.sides[vertex] == kSeparator) separator_.push_back(vertex);
  }

  bool improve_towards(Side side) {
    to_ = side;
    from_ = 1 - side;
    heap_.clear();
    for (const Index vertex : separator_) offer(vertex, gain_of(vertex));

    const int patience = std::min(3 * count_of(separator_), kMostLosses);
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
  struct Offer {
    std::uint64_t rank;  // by gain, and then the latest first
    Index vertex;
    Index gain;
    bool operator<(const Offer& other) const { return rank < other.rank; }
  };

  Index gain_of(Index vertex) const {
    Index gain = graph_.weights[vertex];
    for (const Index neighbour : graph_.neighbours[vertex])
      gain -= cut_.sides[neighbour] == from_ ? graph_.weights[neighbour] : 0;
    return gain;
  }

  // Gains only rise, so an outdated offer is never taken before the current one.
  void offer(Index vertex, Index gain) {
    gains_[vertex] = gain;
    const auto lifted = static_cast<std::uint64_t>(Offset{gain} + kMaxIndex);
    heap_.push_back({lifted << 32 | ++offers_, vertex, gain});
    std::push_heap(heap_.begin(), heap_.end());
  }

  void change(Index vertex, Side side) {
    cut_.weights[std::exchange(cut_.sides[vertex], side)] -= graph_.weights[vertex];
    cut_.weights[side] += graph_.weights[vertex];
    changes_.push_back(vertex);
  }

  bool move_best() {
    Index vertex = kNone;
    while (vertex == kNone || cut_.sides[vertex] != kSeparator) {
      if (heap_.empty()) return false;
      std::pop_heap(heap_.begin(), heap_.end());
      vertex = heap_.back().vertex;
      heap_.pop_back();
    }
    change(vertex, to_);
    for (const Index pulled : graph_.neighbours[vertex]) {
      if (cut_.sides[pulled] != from_) continue;
      for (const Index relieved : graph_.neighbours[pulled])
        if (cut_.sides[relieved] == kSeparator)
          offer(relieved, gains_[relieved] + graph_.weights[pulled]);
      change(pulled, kSeparator);
      offer(pulled, gain_of(pulled));
    }
    return true;
  }

  const WeightedGraph& graph_;
  Cut& cut_;
  std::vector<Index> gains_;
  std::vector<Index> separator_;
  std::vector<Offer> heap_;
  std::vector<Index> changes_;
  std::uint32_t offers_ = 0;
  Side to_ = 0, from_ = 1;
};

}  // namespace

double CutWeights::badness() const {
  const auto [a, b, separator] = static_cast<const std::array<Index, 3>&>(*this);
  if (a == 0 || b == 0) return std::numeric_limits<double>::infinity();
  const double sum = a + b;
  // The small term ranks empty separators by their sides.
  return (separator + 1e-3) * sum * sum / (4.0 * a * b);
}

Cut::Cut(const WeightedGraph& graph, std::vector<Side> sides) : sides(std::move(sides)) {
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    weights[this->sides[vertex]] += graph.weights[vertex];
}

void refine_by_moves(const WeightedGraph& graph, Cut& cut) {
  Mover mover(graph, cut);
  Side side = cut.weights[0] < cut.weights[1] ? 0 : 1;
  for (int pass = 0, failures = 0; pass < kMostPasses && failures < 2; ++pass, side = 1 - side)
    failures = mover.improve_towards(side) ? 0 : failures + 1;
}

}  // namespace symplan::symbolic
