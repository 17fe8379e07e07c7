// Makes Dag a Boost graph: a model of VertexListGraph, EdgeListGraph, IncidenceGraph and
// AdjacencyGraph, with a vertex index. Nothing is copied.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>

#include <symplan/triangular_plan.hpp>

namespace symplan {

struct DagEdge {
  std::int32_t source, target;
  bool operator==(const DagEdge&) const = default;
};

namespace detail {

struct EdgeFrom {
  std::int32_t source;
  DagEdge operator()(std::int32_t target) const { return {source, target}; }
};

struct EdgeNumbered {
  std::span<const std::int64_t> starts;
  std::span<const std::int32_t> targets;
  DagEdge operator()(std::int64_t edge) const {
    const auto source = std::upper_bound(starts.begin(), starts.end(), edge) - starts.begin() - 1;
    return {static_cast<std::int32_t>(source), targets[edge]};
  }
};

}  // namespace detail
}  // namespace symplan

template <>
struct boost::graph_traits<symplan::Dag> {
  struct traversal_category : vertex_list_graph_tag,
                              edge_list_graph_tag,
                              incidence_graph_tag,
                              adjacency_graph_tag {};
  using directed_category = directed_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;

  using vertex_descriptor = std::int32_t;
  using edge_descriptor = symplan::DagEdge;
  using vertices_size_type = std::int32_t;
  using edges_size_type = std::int64_t;
  using degree_size_type = std::int32_t;

  using vertex_iterator = counting_iterator<std::int32_t>;
  using adjacency_iterator = const std::int32_t*;
  using out_edge_iterator = transform_iterator<symplan::detail::EdgeFrom, adjacency_iterator>;
  using edge_iterator =
      transform_iterator<symplan::detail::EdgeNumbered, counting_iterator<std::int64_t>>;

  static vertex_descriptor null_vertex() { return -1; }
};

template <>
struct boost::property_map<symplan::Dag, boost::vertex_index_t> {
  using type = typed_identity_property_map<std::int32_t>;
  using const_type = type;
};

// Boost finds these by argument-dependent lookup, so they live beside Dag.
namespace symplan {

inline std::int32_t num_vertices(const Dag& dag) { return dag.size(); }
inline std::int64_t num_edges(const Dag& dag) { return dag.edges(); }
inline std::int32_t source(DagEdge edge, const Dag& /*dag*/) { return edge.source; }
inline std::int32_t target(DagEdge edge, const Dag& /*dag*/) { return edge.target; }

inline std::int32_t out_degree(std::int32_t vertex, const Dag& dag) {
  return static_cast<std::int32_t>(dag.successors(vertex).size());
}

inline auto vertices(const Dag& dag) {
  using Iterator = boost::graph_traits<Dag>::vertex_iterator;
  return std::pair(Iterator(0), Iterator(dag.size()));
}

inline auto adjacent_vertices(std::int32_t vertex, const Dag& dag) {
  const auto successors = dag.successors(vertex);
  return std::pair(successors.data(), successors.data() + successors.size());
}

inline auto out_edges(std::int32_t vertex, const Dag& dag) {
  using Iterator = boost::graph_traits<Dag>::out_edge_iterator;
  const auto [first, last] = adjacent_vertices(vertex, dag);
  return std::pair(Iterator(first, {vertex}), Iterator(last, {vertex}));
}

inline auto edges(const Dag& dag) {
  using Iterator = boost::graph_traits<Dag>::edge_iterator;
  const detail::EdgeNumbered numbered{dag.starts(), dag.targets()};
  return std::pair(Iterator(0, numbered), Iterator(dag.edges(), numbered));
}

inline auto get(boost::vertex_index_t /*tag*/, const Dag& /*dag*/) {
  return boost::property_map<Dag, boost::vertex_index_t>::type();
}

inline std::int32_t get(boost::vertex_index_t /*tag*/, const Dag& /*dag*/, std::int32_t vertex) {
  return vertex;
}

}  // namespace symplan
