// Elimination on the quotient graph, with the degree bound of Amestoy, Davis and Duff and the
// fill estimates of Rothberg and Eisenstat. An eliminated vertex becomes an element: the clique
// that it leaves behind, stored as a list of the variables in it.
#include "symbolic/ordering/greedy.hpp"

#include <algorithm>
#include <cmath>

#include "symbolic/ordering/bucket_queue.hpp"

namespace symplan::symbolic {
namespace {

class QuotientGraph {
 public:
  QuotientGraph(const WeightedGraph& graph, std::span<const Index> stages, Greed greed)
      : stages_(stages),
        greed_(greed),
        nodes_(graph.size()),
        next_merged_(identity_permutation(graph.size())),
        queue_(graph.size()),
        uneliminated_(graph.total_weight()) {
    // Room for the elements of most graphs, so that the lists are seldom moved.
    lists_.reserve(2 * graph.neighbours.items.size() + 4 * Offset{graph.size()});
    lists_.assign(graph.neighbours.items.begin(), graph.neighbours.items.end());
    for (Index vertex = 0; vertex < graph.size(); ++vertex) {
      Node& node = nodes_[vertex];
      node.start = graph.neighbours.starts[vertex];
      node.length = graph.neighbours.length(vertex);
      node.weight = graph.weights[vertex];
      for (const Index neighbour : graph.neighbours[vertex])
        node.degree += graph.weights[neighbour];
    }
    order_.reserve(graph.size());
  }

  Array<Index> eliminate_all() {
    const Index stages =
        stages_.empty() ? 0 : *std::max_element(stages_.begin(), stages_.end()) + 1;
    const Lists<Index> members = members_of(stages_, stages);
    for (stage_ = 0; stage_ < stages; ++stage_) {
      for (const Index vertex : members[stage_])
        if (nodes_[vertex].weight > 0) queue_.insert(vertex, score(nodes_[vertex]));
      for (Index pivot = queue_.first(); pivot != kNone; pivot = queue_.first()) eliminate(pivot);
    }
    return std::move(order_);
  }

 private:
  // A variable's list holds its elements and then its other neighbours.
  struct Node {
    Offset start = 0;
    Index length = 0;
    Index elements = 0;
    Index weight = 0;   // 0 once eliminated or merged; negated while in the new element
    Index degree = 0;   // a variable's bound on its neighbours' weight; an element's own weight
    Index outside = 0;  // an element's weight outside the new element; a variable's largest clique
    Index visit = 0;    // when `outside` was last set, or kAbsorbed
  };

  struct Fingerprint {
    std::uint32_t sum;
    Index earlier;  // the previous member of the new element in the same slot
  };

  static constexpr Index kAbsorbed = -1;

  std::span<Index> list(const Node& node) {
    return {lists_.data() + node.start, static_cast<std::size_t>(node.length)};
  }

  float score(const Node& variable) const {
    const auto degree = static_cast<float>(variable.degree);
    if (greed_ == Greed::degree) return degree;
    const auto clique = static_cast<float>(std::min(variable.outside, variable.degree));
    const float fill = (degree - clique) * (degree + clique - 1) / 2;
    if (greed_ == Greed::root_fill) return fill / std::sqrt(static_cast<float>(variable.weight));
    return greed_ == Greed::fill ? fill : fill / static_cast<float>(variable.weight);
  }

  void eliminate(Index pivot) {
    take(pivot, nodes_[pivot].weight);
    form_element(pivot);
    measure_other_elements();
    update_members(pivot);
    rescore_members(pivot);
  }

  // Puts a variable, and those that were merged into it, next in the order.
  void take(Index variable, Index weight) {
    queue_.remove(variable);
    uneliminated_ -= weight;
    nodes_[variable].weight = 0;
    Index merged = variable;
    do {
      order_.push_back(merged);
      merged = next_merged_[merged];
    } while (merged != variable);
  }

  // The union of the pivot's neighbours and its elements, which it absorbs.
  void form_element(Index pivot) {
    Node& element = nodes_[pivot];
    members_.clear();
    Index weight = 0;
    const auto include = [&](std::span<const Index> variables) {
      for (const Index variable : variables) {
        Node& node = nodes_[variable];
        if (node.weight <= 0) continue;
        weight += node.weight;
        node.weight = -node.weight;
        members_.push_back(variable);
      }
    };
    for (const Index absorbed : list(element).first(element.elements)) {
      if (nodes_[absorbed].visit == kAbsorbed) continue;
      include(list(nodes_[absorbed]));
      nodes_[absorbed].visit = kAbsorbed;
    }
    include(list(element).subspan(element.elements));
    element.degree = weight;
  }

  void measure_other_elements() {
    ++clock_;
    for (const Index variable : members_) {
      const Node& node = nodes_[variable];
      for (const Index other : list(node).first(node.elements)) {
        Node& element = nodes_[other];
        if (element.visit == kAbsorbed) continue;
        element.outside =
            (element.visit == clock_ ? element.outside : element.degree) + node.weight;
        element.visit = clock_;
      }
    }
  }

  // Drops from a member's list what the new element covers, and adds that element. Returns the
  // weight that the rest reaches, counted with repeats.
  Offset prune(Node& node, Index pivot, std::uint32_t& fingerprint) {
    Index* const items = lists_.data() + node.start;
    Offset beyond = 0;
    Index kept = 0;
    for (const Index other : list(node).first(node.elements)) {
      Node& element = nodes_[other];
      if (element.visit == kAbsorbed) continue;
      if (element.outside == 0) {
        element.visit = kAbsorbed;
        continue;
      }
      beyond += element.outside;
      fingerprint += items[kept++] = other;
    }
    const Index elements = kept;
    for (const Index neighbour : list(node).subspan(node.elements)) {
      if (nodes_[neighbour].weight <= 0) continue;
      beyond += nodes_[neighbour].weight;
      fingerprint += items[kept++] = neighbour;
    }
    // The pivot or one of its elements was dropped, so there is room.
    items[kept] = items[elements];
    items[elements] = items[0];
    items[0] = pivot;
    node.elements = elements + 1;
    node.length = kept + 1;
    return beyond;
  }

  void update_members(Index pivot) {
    const std::size_t slots = std::bit_ceil(2 * members_.size());
    slots_.assign(slots, kNone);
    fingerprints_.resize(members_.size());
    for (Index place = 0; place < count_of(members_); ++place) {
      const Index variable = members_[place];
      Node& node = nodes_[variable];
      std::uint32_t sum = 0;
      const Offset beyond = prune(node, pivot, sum);
      if (beyond == 0 && stages_[variable] == stage_) {
        nodes_[pivot].degree += node.weight;
        take(variable, -node.weight);
        continue;
      }
      node.degree = static_cast<Index>(std::min<Offset>(node.degree, beyond));

      Index& slot = slots_[sum & (slots - 1)];
      Index twin = slot;
      while (twin != kNone &&
             !(fingerprints_[twin].sum == sum && are_twins(members_[twin], variable)))
        twin = fingerprints_[twin].earlier;
      if (twin == kNone)
        fingerprints_[place] = {sum, std::exchange(slot, place)};
      else
        twins_.emplace_back(members_[twin], variable);
    }
    for (const auto& [kept, merged] : twins_) {
      nodes_[kept].weight += std::exchange(nodes_[merged].weight, 0);
      std::swap(next_merged_[kept], next_merged_[merged]);
      queue_.remove(merged);
    }
    twins_.clear();
  }

  bool are_twins(Index a, Index b) {
    const auto mine = list(nodes_[a]), theirs = list(nodes_[b]);
    if (stages_[a] != stages_[b] || mine.size() != theirs.size()) return false;
    if (std::equal(mine.begin(), mine.end(), theirs.begin())) return true;
    marks_.resize(nodes_.size());
    ++mark_;
    for (const Index item : mine) marks_[item] = mark_;
    return std::all_of(theirs.begin(), theirs.end(),
                       [&](Index item) { return marks_[item] == mark_; });
  }

  void rescore_members(Index pivot) {
    Node& element = nodes_[pivot];
    element.start = std::ssize(lists_);
    for (const Index variable : members_) {
      Node& node = nodes_[variable];
      if (node.weight == 0) continue;
      node.weight = -node.weight;
      node.outside = element.degree - node.weight;
      node.degree = std::min(node.degree + node.outside, uneliminated_ - node.weight);
      lists_.push_back(variable);
      if (stages_[variable] != stage_) continue;
      queue_.remove(variable);
      queue_.insert(variable, score(node));
    }
    element.length = static_cast<Index>(std::ssize(lists_) - element.start);
  }

  std::span<const Index> stages_;
  Greed greed_;
  Array<Index> lists_;
  Array<Node> nodes_;
  Array<Index> next_merged_;  // rings of the vertices that one variable holds
  BucketQueue queue_;
  Array<Index> order_;
  Index uneliminated_;
  Index stage_ = 0;
  Index clock_ = 0;

  // Scratch for one pivot.
  Array<Index> members_;
  Array<Index> slots_;
  Array<Fingerprint> fingerprints_;
  Array<std::pair<Index, Index>> twins_;
  Array<Offset> marks_;
  Offset mark_ = 0;
};

}  // namespace

EliminationTree greedy_ordering(const Graph& graph, const Array<Index>& weights,
                                std::span<const Index> stages, Greed greed) {
  Array<Index> kept, kept_stages, set_aside;
  for (Index vertex = 0; vertex < graph.size(); ++vertex) {
    const Index stage = stages.empty() ? 0 : stages[vertex];
    if (stage > 0 && is_dense_row(graph, vertex)) {
      set_aside.push_back(vertex);
    } else {
      kept.push_back(vertex);
      kept_stages.push_back(stage);
    }
  }
  Array<Index> order =
      QuotientGraph(induced_subgraph(graph, weights, kept), kept_stages, greed).eliminate_all();
  for (Index& vertex : order) vertex = kept[vertex];
  order.insert(order.end(), set_aside.begin(), set_aside.end());
  return eliminate(graph, std::move(order), weights);
}

}  // namespace symplan::symbolic
