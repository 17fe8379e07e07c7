#include "symbolic/node_rows.hpp"

namespace symplan::symbolic {

// Row i belongs to the nodes on the paths from its earlier neighbours up to its own node.
Lists<Index> rows_of(const Supernodes& supernodes, const Graph& graph,
                     const EliminationTree& tree) {
  struct Filling {
    Index* next;
    Index last_row;  // 0 is no node's row
    Index parent;
  };
  // The node after the last stands for none, and always has the present row.
  const Index none = supernodes.size();
  Lists<Index> rows{Array<Offset>(none + 1), {}};
  std::transform_inclusive_scan(supernodes.nodes.begin(), supernodes.nodes.end(),
                                rows.starts.begin() + 1, std::plus(),
                                [](Supernode node) { return Offset{node.rows}; });
  rows.items.resize(rows.starts.back());
  if (rows.items.empty()) return rows;
  Array<Filling> fillings(none + 1);
  for (Index node = 0; node < none; ++node)
    fillings[node] = {rows.items.data() + rows.starts[node], 0, supernodes.parents[node]};

  Array<Index> node_of_vertex(tree.size(), none);  // until its row has come
  for (Index row = 0; row < tree.size(); ++row) {
    const Index vertex = tree.permutation[row];
    const Index own = node_of_vertex[vertex] = supernodes.node_of_column[row];
    fillings[own].last_row = fillings[none].last_row = row;
    for (const Index neighbour : graph[vertex])
      for (Filling* node = &fillings[node_of_vertex[neighbour]]; node->last_row != row;
           node = &fillings[node->parent])
        *node->next++ = node->last_row = row;
  }
  return rows;
}

}  // namespace symplan::symbolic
