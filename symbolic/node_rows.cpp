// Row i belongs to the nodes on the paths from its earlier neighbours up to its own node.
#include "symbolic/node_rows.hpp"

#include "symbolic/ordering/twins.hpp"

namespace symplan::symbolic {
namespace {

// Takes the rows in ascending order.
class RowLister {
 public:
  RowLister(const Supernodes& supernodes, const Graph& graph, const EliminationTree& tree,
            Lists<Index>& rows)
      : node_of_column_(supernodes.node_of_column),
        graph_(graph),
        tree_(tree),
        fillings_(supernodes.size() + 1),
        node_of_vertex_(tree.size(), supernodes.size()) {
    for (Index node = 0; node < supernodes.size(); ++node)
      fillings_[node] = {rows.items.data() + rows.starts[node], 0, supernodes.parents[node]};
  }

  void add(Index row) {
    for_each_node_with(row, [row](Filling& node) { *node.next++ = row; });
  }

  /// Adds the row and the twins that follow it, which share its paths. Returns the next row.
  Index add_with_twins(Index row) {
    const Index end = end_of_twins(row);
    const auto append = [end](Filling& node, Index first) {
      for (Index twin = first; twin < end; ++twin) *node.next++ = twin;
    };
    if (end == row + 1)
      add(row);
    else
      for_each_node_with(row, [&](Filling& node) { append(node, row); });
    for (Index twin = row + 1; twin < end; ++twin) {
      const Index below = node_of_column_[twin - 1];
      node_of_vertex_[tree_.permutation[twin]] = node_of_column_[twin];
      if (node_of_column_[twin] != below) append(fillings_[below], twin);
    }
    return end;
  }

 private:
  struct Filling {
    Index* next;
    Index last_row;  // 0 is no node's row
    Index parent;
  };

  template <class Visit>
  void for_each_node_with(Index row, Visit visit) {
    const Index vertex = tree_.permutation[row];
    const Index own = node_of_vertex_[vertex] = node_of_column_[row];
    fillings_[own].last_row = fillings_.back().last_row = row;
    for (const Index neighbour : graph_[vertex])
      for (Filling* node = &fillings_[node_of_vertex_[neighbour]]; node->last_row != row;
           node = &fillings_[node->parent]) {
        node->last_row = row;
        visit(*node);
      }
  }

  Index end_of_twins(Index row) const {
    Index vertex = tree_.permutation[row];
    for (++row; row < tree_.size() && tree_.permutation[row] == vertex + 1; ++row, ++vertex)
      if (graph_.length(vertex + 1) != graph_.length(vertex) || tree_.parents[row - 1] != row ||
          !agree_in_order(graph_, vertex, vertex + 1))
        break;
    return row;
  }

  std::span<const Index> node_of_column_;
  const Graph& graph_;
  const EliminationTree& tree_;
  Array<Filling> fillings_;      // the last stands for no node, and always has the present row
  Array<Index> node_of_vertex_;  // that last, until its row has come
};

}  // namespace

Lists<Index> rows_of(const Supernodes& supernodes, const Graph& graph,
                     const EliminationTree& tree) {
  Lists<Index> rows{Array<Offset>(supernodes.size() + 1), {}};
  std::transform_inclusive_scan(supernodes.nodes.begin(), supernodes.nodes.end(),
                                rows.starts.begin() + 1, std::plus(),
                                [](const Supernode& node) { return Offset{node.rows}; });
  rows.items.resize(rows.starts.back());
  if (rows.items.empty()) return rows;

  RowLister lister(supernodes, graph, tree, rows);
  if (is_too_sparse_for_twins(graph))
    for (Index row = 0; row < tree.size(); ++row) lister.add(row);
  else
    for (Index row = 0; row < tree.size();) row = lister.add_with_twins(row);
  return rows;
}

}  // namespace symplan::symbolic
