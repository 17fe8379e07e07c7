#include "symbolic/iterative/sweep_order.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>
#include <boost/graph/sequential_vertex_coloring.hpp>
#include <deque>

#include "symbolic/graph.hpp"

namespace symplan::symbolic {
namespace {

using BoostGraph = boost::compressed_sparse_row_graph<>;
using Vertex = BoostGraph::vertex_descriptor;
using Marks = std::vector<boost::default_color_type>;

BoostGraph boost_graph_of(const Graph& graph) {
  std::vector<std::pair<Vertex, Vertex>> edges;
  edges.reserve(graph.items.size());
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    for (const Index neighbour : graph[vertex]) edges.emplace_back(vertex, neighbour);
  return {boost::edges_are_sorted, edges.begin(), edges.end(), static_cast<Vertex>(graph.size())};
}

Array<Index> multicolour_order(const BoostGraph& graph) {
  Array<Index> colours(num_vertices(graph));
  const Index count = boost::sequential_vertex_coloring(graph, colours.data());
  return members_of(colours, count).items;
}

struct LastFinder : boost::default_bfs_visitor {
  Vertex* last;
  void discover_vertex(Vertex vertex, const BoostGraph& /*graph*/) const { *last = vertex; }
};

Vertex farthest_from(Vertex start, const BoostGraph& graph, Marks& marks) {
  Vertex last = start;
  boost::queue<Vertex> queue;
  boost::breadth_first_visit(graph, start, queue, LastFinder{{}, &last}, marks.data());
  return last;
}

Array<Index> reverse_cuthill_mckee_order(const BoostGraph& graph) {
  const Vertex size = num_vertices(graph);
  // Boost's own search for starts takes time n for each component. Two sweeps find a remote one.
  Marks first_sweep(size, boost::white_color), marks(size, boost::white_color);
  std::deque<Vertex> starts;
  for (Vertex vertex = 0; vertex < size; ++vertex)
    if (first_sweep[vertex] == boost::white_color)
      starts.push_back(farthest_from(farthest_from(vertex, graph, first_sweep), graph, marks));

  Array<Index> order(size);
  boost::cuthill_mckee_ordering(graph, starts, order.rbegin(), marks.data(),
                                boost::make_out_degree_map(graph));
  return order;
}

}  // namespace

Array<Index> sweep_order(const Pattern& pattern, Triangle triangle, SweepOrdering ordering) {
  if (ordering == SweepOrdering::none || pattern.rows() == 0) return {};
  const BoostGraph graph = boost_graph_of(graph_of(pattern, triangle));
  return ordering == SweepOrdering::multicolour ? multicolour_order(graph)
                                                : reverse_cuthill_mckee_order(graph);
}

}  // namespace symplan::symbolic
