#include "symbolic/supernodes.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// A node is named by its last column, whose rows are the node's rows.
class Merger {
 public:
  Merger(const EliminationTree& tree, int longest_tape_column)
      : tree_(tree),
        eliminated_(tree.size() - tree.kept),
        columns_(tree.size()),
        nodes_(eliminated_) {
    for (Index column = 0; column < eliminated_; ++column) add(column, longest_tape_column);
    if (tree.kept == 0) return;
    for (Index column = eliminated_; column + 1 < tree.size(); ++column)
      columns_[column].is_merged = true;
    columns_.back().node = {.pivots = tree.kept, .rows = 0, .on_tape = false, .is_kept = true};
    ++nodes_;
  }

  Supernodes result() const {
    Supernodes result{Array<Supernode>(nodes_), Array<Index>(nodes_), Array<Index>(tree_.size())};
    Array<Index>& node_of = result.node_of_column;
    Index node = nodes_;
    for (Index column = tree_.size() - 1; column >= 0; --column) {
      const Index above = tree_.parents[column] == kNone ? kNone : node_of[tree_.parents[column]];
      node_of[column] = columns_[column].is_merged ? above : --node;
      if (columns_[column].is_merged) continue;
      result.nodes[node] = columns_[column].node;
      result.parents[node] = above;
    }
    return result;
  }

 private:
  struct Column {
    Supernode node{.pivots = 1, .rows = 0, .on_tape = true};
    Index last_child = kNone, elder_sibling = kNone;
    bool is_merged = false;  // into its parent's node
  };

  // Comes after all of the column's descendants.
  void add(Index column, int longest_tape_column) {
    Supernode& node = columns_[column].node;
    node.rows = tree_.counts[column] - 1;
    const Index parent = tree_.parents[column];
    if (parent != kNone)
      columns_[column].elder_sibling = std::exchange(columns_[parent].last_child, column);
    if (node.on_tape && node.rows <= longest_tape_column) return;

    node.on_tape = false;
    if (parent != kNone) columns_[parent].node.on_tape = false;
    // Chains of columns with nested patterns cost nothing to merge, and show a front's true width.
    if (parent != kNone && parent < eliminated_ && columns_[parent].node.pivots == 1 &&
        node.rows == tree_.counts[parent])
      merge(column, parent);
    else
      merge_where_cheaper(column);
  }

  // The front is offered its children, the tallest first: they bring the least fill.
  void merge_where_cheaper(Index front) {
    const Supernode& node = columns_[front].node;
    double own_cost = node.cost();
    offer_children(front);
    while (!offered_.empty()) {
      std::pop_heap(offered_.begin(), offered_.end());
      const auto child = static_cast<Index>(offered_.back());
      offered_.pop_back();
      const double merged_cost = cost::front(node.pivots + columns_[child].node.pivots, node.rows);
      if (merged_cost >= own_cost + columns_[child].node.cost()) continue;
      own_cost = merged_cost;
      merge(child, front);
      if (columns_[child].node.on_tape) offer_children(child);
    }
  }

  // Offers the children of a column, and of the chain that was merged into it.
  void offer_children(Index top) {
    for (Index next_in_chain = top; next_in_chain != kNone;)
      for (Index child = columns_[std::exchange(next_in_chain, kNone)].last_child; child != kNone;
           child = columns_[child].elder_sibling) {
        if (columns_[child].is_merged) {
          next_in_chain = child;
        } else {
          offered_.push_back(Offset{columns_[child].node.rows} << 32 | child);
          std::push_heap(offered_.begin(), offered_.end());
        }
      }
  }

  void merge(Index child, Index front) {
    columns_[child].is_merged = true;
    columns_[front].node.pivots += columns_[child].node.pivots;
    --nodes_;
  }

  const EliminationTree& tree_;
  Index eliminated_;
  Array<Column> columns_;
  Index nodes_;
  Array<Offset> offered_;  // a heap, by rows and then by column
};

bool is_all_tape(const EliminationTree& tree, int longest_tape_column) {
  Index longest = 0;
  for (const Index count : tree.counts) longest = std::max(longest, count - 1);
  return tree.kept == 0 && longest <= longest_tape_column;
}

Supernodes single_columns(const EliminationTree& tree) {
  Supernodes result{Array<Supernode>(tree.size()), tree.parents, identity_permutation(tree.size())};
  for (Index column = 0; column < tree.size(); ++column)
    result.nodes[column] = {.pivots = 1, .rows = tree.counts[column] - 1, .on_tape = true};
  return result;
}

}  // namespace

double Supernodes::cost() const {
  return std::accumulate(nodes.begin(), nodes.end(), 0.0,
                         [](double sum, Supernode node) { return sum + node.cost(); });
}

Supernodes find_supernodes(const EliminationTree& tree, const Granularity& granularity) {
  if (is_all_tape(tree, granularity.longest_tape_column)) return single_columns(tree);
  return Merger(tree, granularity.longest_tape_column).result();
}

}  // namespace symplan::symbolic
