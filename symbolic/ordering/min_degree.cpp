// Elimination on the quotient graph. An eliminated vertex becomes an element: the clique that it
// leaves behind. Other codes spend their time on each variable's list of elements. Here a variable
// keeps only sums over its elements, which change in constant time: their number, the exclusive or
// of their names, and their weight, which gives the degree bound of Gilbert, Moler and Schreiber.
// Nor is there a priority queue: each round eliminates many variables, as in Liu's method.
#include "symbolic/ordering/min_degree.hpp"

#include <algorithm>
#include <cstring>

#include "symbolic/ordering/rounds.hpp"
#include "symbolic/ordering/weighted_graph.hpp"

namespace symplan::symbolic {
namespace {

// A longer list of edges is pruned only now and then, so that a visit to a hub costs little.
constexpr Index kLongestAlwaysPruned = 256;
constexpr Index kEdgesPerVisit = 16;
// Shorter elements cover too few others to repay a search.
constexpr Index kShortestCover = 10;

class Eliminator {
 public:
  Eliminator(const Graph& graph, std::span<const Index> weights, std::span<const Index> stages)
      : graph_(graph),
        weights_(weights),
        stages_(stages),
        edges_(graph.items),
        next_merged_(identity_permutation(graph.size())),
        ranks_(graph.size()),
        column_of_(graph.size()) {
    const bool is_weighted = std::ranges::any_of(weights, [](Index weight) { return weight > 1; });
    variables_.reserve(graph.size());
    for (Index vertex = 0; vertex < graph.size(); ++vertex) {
      Index degree = graph.length(vertex);
      if (is_weighted)
        for (const Index neighbour : graph[vertex]) degree += weights[neighbour] - 1;
      variables_.push_back({.weight = weights[vertex],
                            .first_edge = static_cast<std::uint32_t>(graph.starts[vertex]),
                            .edges = graph.length(vertex),
                            .edge_weight = degree});
      ranks_[vertex] = rank_of(variables_.back(), 0);
    }
    elements_.reserve(graph.size());
    room_ = std::ssize(graph.items) + 4 * Offset{graph.size()};
    members_.reserve(room_);
    tree_.resize(graph.size());
  }

  EliminationTree eliminate_all() {
    if (stages_.empty()) {
      eliminate_stage(identity_permutation(graph_.size()));
    } else {
      Lists<Index> vertices = members_of(stages_, std::ranges::max(stages_) + 1);
      for (; stage_ < vertices.size(); ++stage_)
        eliminate_stage({vertices[stage_].begin(), vertices[stage_].end()});
    }
    find_parents();
    return std::move(tree_);
  }

 private:
  struct Variable {
    Index weight;  // 0 once merged or eliminated
    std::uint32_t first_edge;
    Index edges;            // to neighbours that share no element with it
    Index edge_weight;      // of those neighbours
    Index elements = 0;     // or kEliminated
    Index names = 0;        // the exclusive or of its elements
    std::uint32_t sum = 0;  // of their weights; it may wrap, at a cost in fill only
    Index latest = kNone;   // its newest element; once eliminated, the one that it went into

    void enter(Index name, Index its_weight) {
      ++elements;
      names ^= name;
      sum += its_weight;
    }
    void leave(Index name, Index its_weight) {
      --elements;
      names ^= name;
      sum -= its_weight;
    }
  };

  struct Element {
    Offset start;
    Index length, weight;
    Index absorber;  // itself while it lives; else a later element, on the way to one that does
    Index last_column = kNone;
    Index parent = kNone;  // the member that is eliminated first
    Index twin = kNone;    // a variable that was seen to lie in just this and one newer element
  };

  static constexpr Index kEliminated = -1;

  // `clique` is the weight of the other members of its newest element.
  static Rank rank_of(const Variable& variable, Index clique) {
    const std::uint32_t beyond = variable.sum + variable.edge_weight - clique -
                                 static_cast<std::uint32_t>(variable.elements) * variable.weight;
    return rank_by_fill(variable.weight, clique, beyond);
  }

  void eliminate_stage(Array<Index> vertices) {
    if (!elements_.empty()) wake_dense_rows(vertices);
    Rounds rounds(std::move(vertices));
    for (Offset members = 0; rounds.choose(ranks_, members);) {
      const std::span<const Index> chosen = rounds.chosen();
      const Index first_element = count_of(elements_);
      const Offset first_member = used_ + dropped_;
      const Rank best = ranks_[chosen.front()];
      for (std::size_t at = 0; at < chosen.size(); ++at) {
        fetch_ahead(chosen.subspan(at));
        Index pivot = chosen[at];
        if (variables_[pivot].latest >= first_element) continue;
        // A neighbour as good as any in the round follows at once, so a band is taken from its end.
        do {
          pivot = eliminate(pivot);
        } while (pivot != kNone && ranks_[pivot] <= best);
      }
      members = (used_ + dropped_ - first_member) / (count_of(elements_) - first_element);
      if (members >= kShortestCover) absorb_covered_elements(first_element);
    }
  }

  // Their edges were left alone until their stage.
  void wake_dense_rows(std::span<const Index> vertices) {
    for (const Index vertex : vertices) {
      Variable& variable = variables_[vertex];
      if (variable.edges <= kLongestAlwaysPruned || !is_dense_row(graph_, vertex)) continue;
      prune(variable, count_of(elements_));
      ranks_[vertex] = rank_of(variable, 0);
    }
  }

  // An element whose members all lie in a newer one adds nothing but error to their sums.
  void absorb_covered_elements(Index first_new) {
    for (; listed_ < count_of(elements_); ++listed_) living_.push_back(listed_);
    std::erase_if(living_, [&](Index name) {
      Element& element = elements_[name];
      if (element.absorber != name || element.length == 0) return true;
      const Index cover = newest_of_all_members(element, std::max(name + 1, first_new));
      if (cover == kNone || elements_[cover].length == 0) return false;
      element.absorber = cover;
      covered_.push_back(name);
      for (const Index vertex : members_in(element)) {
        Variable& variable = variables_[vertex];
        if (variable.weight == 0) continue;
        variable.leave(name, element.weight);
        ranks_[vertex] = rank_of(variable, elements_[cover].weight - variable.weight);
      }
      return true;
    });
  }

  // kNone unless all members have the same newest element, and it is `oldest` or later.
  Index newest_of_all_members(const Element& element, Index oldest) {
    Index common = kNone;
    for (const Index vertex : members_in(element)) {
      const Variable& variable = variables_[vertex];
      if (variable.weight == 0 || variable.latest == common) continue;
      if (common != kNone || variable.latest < oldest) return kNone;
      common = variable.latest;
    }
    return common;
  }

  // Pivots lie far apart in memory, so each is fetched in three steps before its turn.
  void fetch_ahead(std::span<const Index> coming) {
    if (coming.size() <= 6 || elements_.empty()) return;
    const auto newest = [&](const Variable& variable) {
      return &elements_[std::max(0, variable.latest)];
    };
    __builtin_prefetch(&variables_[coming[6]]);
    const Variable& soon = variables_[coming[4]];
    __builtin_prefetch(edges_.data() + soon.first_edge);
    __builtin_prefetch(newest(soon));
    const Variable& next = variables_[coming[2]];
    for (const Index neighbour : edges_of(next)) __builtin_prefetch(&variables_[neighbour]);
    __builtin_prefetch(members_.data() + newest(next)->start);
  }

  // Returns the best of the pivot's neighbours that are due, or kNone.
  Index eliminate(Index pivot) {
    if (used_ > room_) drop_absorbed_members();
    const Index name = count_of(elements_);
    find_elements(pivot, name);
    const Index pivot_weight = std::exchange(variables_[pivot].weight, 0);
    Element element = unite(pivot, name);
    take(pivot, name, pivot_weight + element.weight);
    thin_out(element, name);
    element.last_column = columns_ - 1;
    const Index best = element.length == 1 ? hand_over(element) : join(element, name);
    used_ += element.length;
    elements_.push_back(element);
    return best != kNone && is_due(best) ? best : kNone;
  }

  // Where the fill is heavy, the lists of absorbed elements would grow nearly as fast as the
  // factor.
  void drop_absorbed_members() {
    Offset kept = 0;
    for (Element& element : elements_) {
      if (element.parent != kNone) continue;
      std::memmove(members_.data() + kept, members_.data() + element.start,
                   element.length * sizeof(Index));
      element.start = std::exchange(kept, kept + element.length);
    }
    dropped_ += std::exchange(used_, kept) - kept;
    room_ = std::max(room_, 2 * kept + std::ssize(elements_));
  }

  // Two elements follow from the sums. More are found from the neighbours that went into them.
  void find_elements(Index pivot, Index name) {
    const Variable& variable = variables_[pivot];
    absorbed_.clear();
    const auto absorb = [&](Index element) {
      elements_[element].absorber = name;
      elements_[element].parent = pivot;
      absorbed_.push_back(element);
    };
    if (variable.elements == 0) return;
    if (variable.elements == 1) return absorb(variable.names);
    if (variable.elements == 2 && elements_[variable.latest].length > 0) {
      absorb(variable.latest);
      return absorb(variable.names ^ variable.latest);
    }
    for (const Index neighbour : graph_[pivot]) {
      if (variables_[neighbour].elements != kEliminated) continue;
      Index element = variables_[neighbour].latest;
      while (element != name && elements_[element].absorber != element) {
        Index& absorber = elements_[element].absorber;
        if (absorber != name) absorber = elements_[absorber].absorber;
        element = absorber;
      }
      if (element != name) absorb(element);
    }
  }

  // Lists the members of the absorbed elements and the pivot's other neighbours, each once.
  Element unite(Index pivot, Index name) {
    constexpr std::size_t kSpareRoom = 256;
    const std::span<const Index> edges = edges_of(variables_[pivot]);
    std::size_t most = used_ + edges.size() + 1;
    for (const Index old : absorbed_) most += elements_[old].length;
    if (most > members_.size()) members_.resize(most + kSpareRoom);

    Index* const members = members_.data() + used_;
    Index length = 0, weight = 0;
    for (const Index old : absorbed_) {
      const Element element = elements_[old];
      for (const Index vertex : members_in(element)) {
        Variable& variable = variables_[vertex];
        const Index fresh = weight_outside(variable, name);
        variable.latest = name;
        variable.leave(old, element.weight);
        members[length] = vertex;
        length += static_cast<Index>(fresh != 0);
        weight += fresh;
      }
    }
    for (const Index vertex : edges) {
      Variable& variable = variables_[vertex];
      if (weight_outside(variable, name) == 0) continue;  // in the list of a hub
      variable.latest = name;
      members[length++] = vertex;
      weight += variable.weight;
    }
    return {.start = used_, .length = length, .weight = weight, .absorber = name};
  }

  // Puts a variable, and those that were merged into it, next in the order.
  void take(Index vertex, Index name, Index count) {
    ranks_[vertex] = Rank::gone;
    Index merged = vertex;
    do {
      variables_[merged].elements = kEliminated;
      variables_[merged].latest = name;
      column_of_[merged] = columns_;
      tree_.permutation[columns_] = merged;
      tree_.counts[columns_++] = count;
      count -= weights_[merged];
      merged = next_merged_[merged];
    } while (merged != vertex);
  }

  // A member with no other neighbours is eliminated at once. Members that have only the same one
  // other element are indistinguishable, and merge.
  void thin_out(Element& element, Index name) {
    const std::span<Index> members = members_in(element);
    Index kept = 0;
    for (const Index vertex : members) {
      Variable& variable = variables_[vertex];
      if (variable.edges != 0 && is_worth_pruning(vertex, name)) prune(variable, name);
      if ((variable.edges | variable.elements >> 1) == 0) {
        if (variable.elements == 1) {
          if (merge_with_twin(vertex, name)) continue;
        } else if (is_due(vertex)) {
          take(vertex, name, element.weight);
          element.weight -= std::exchange(variable.weight, 0);
          continue;
        }
      }
      members[kept++] = vertex;
    }
    element.length = kept;
  }

  bool is_worth_pruning(Index vertex, Index name) const {
    const Index edges = variables_[vertex].edges;
    if (edges <= kLongestAlwaysPruned) return true;
    return (is_due(vertex) || !is_dense_row(graph_, vertex)) &&
           name % (edges / kEdgesPerVisit) == 0;
  }

  // Drops the edges that the new element covers.
  void prune(Variable& variable, Index name) {
    const std::span<Index> edges = edges_of(variable);
    Index kept = 0, weight = 0;
    for (const Index neighbour : edges) {
      const Index outside = weight_outside(variables_[neighbour], name);
      edges[kept] = neighbour;
      kept += static_cast<Index>(outside != 0);
      weight += outside;
    }
    variable.edges = kept;
    variable.edge_weight = weight;
  }

  bool merge_with_twin(Index vertex, Index name) {
    Variable& variable = variables_[vertex];
    Index& twin = elements_[variable.names].twin;
    if (twin == kNone || twin == vertex || variables_[twin].latest != name ||
        variables_[twin].elements != 1 || variables_[twin].weight == 0 ||
        (!stages_.empty() && stages_[twin] != stages_[vertex])) {
      twin = vertex;
      return false;
    }
    variables_[twin].weight += std::exchange(variable.weight, 0);
    std::swap(next_merged_[twin], next_merged_[vertex]);
    ranks_[vertex] = Rank::gone;
    return true;
  }

  // Adds the element to its members' sums, and returns the one of least rank.
  Index join(const Element& element, Index name) {
    Offset best = Offset{static_cast<int>(Rank::gone)} << 32 | static_cast<std::uint32_t>(kNone);
    for (const Index vertex : members_in(element)) {
      Variable& variable = variables_[vertex];
      variable.enter(name, element.weight);
      const Rank rank = ranks_[vertex] = rank_of(variable, element.weight - variable.weight);
      best = std::min(best, Offset{static_cast<int>(rank)} << 32 | vertex);
    }
    return static_cast<Index>(best);
  }

  // An element with one member joins nothing, so it is left out of the sums.
  Index hand_over(Element& element) {
    const Index vertex = element.parent = members_in(element).front();
    element.length = 0;
    ranks_[vertex] = rank_of(variables_[vertex], 0);
    return vertex;
  }

  // The columns of one element form a chain, whose last is a child of its first member to go.
  void find_parents() {
    for (const Index name : covered_)
      elements_[name].parent = std::ranges::min(members_in(elements_[name]), {},
                                                [&](Index vertex) { return column_of_[vertex]; });
    std::iota(tree_.parents.begin(), tree_.parents.end(), 1);
    for (const Element& element : elements_)
      tree_.parents[element.last_column] =
          element.parent == kNone ? kNone : column_of_[element.parent];
  }

  bool is_due(Index vertex) const { return stages_.empty() || stages_[vertex] == stage_; }

  // Computed without a branch, which could not be predicted.
  static Index weight_outside(const Variable& variable, Index name) {
    return variable.weight & -static_cast<Index>(variable.latest != name);
  }

  std::span<Index> edges_of(const Variable& variable) {
    return {edges_.data() + variable.first_edge, static_cast<std::size_t>(variable.edges)};
  }

  std::span<Index> members_in(const Element& element) {
    return {members_.data() + element.start, static_cast<std::size_t>(element.length)};
  }

  const Graph& graph_;
  std::span<const Index> weights_, stages_;
  Array<Index> edges_;
  Array<Index> next_merged_;  // rings of the vertices that one variable holds
  Array<Rank> ranks_;
  Array<Index> column_of_;
  Array<Variable> variables_;
  Array<Element> elements_;
  Array<Index> members_;                      // of the elements, some of them absorbed
  Offset used_ = 0, room_ = 0, dropped_ = 0;  // of members_
  Array<Index> living_;                       // has all living elements below listed_
  Index listed_ = 0;
  Array<Index> covered_;  // elements that were absorbed before any member was eliminated
  Index stage_ = 0;
  EliminationTree tree_;
  Index columns_ = 0;
  Array<Index> absorbed_;  // by one pivot
};

}  // namespace

EliminationTree min_degree_ordering(const Graph& graph, std::span<const Index> weights,
                                    std::span<const Index> stages) {
  return Eliminator(graph, weights, stages).eliminate_all();
}

}  // namespace symplan::symbolic
