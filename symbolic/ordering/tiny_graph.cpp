#include "symbolic/ordering/tiny_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace symplan::symbolic {
namespace {

using SmallSet = std::uint64_t;
constexpr int kSetSize = std::numeric_limits<SmallSet>::digits;

constexpr SmallSet only(Index member) { return SmallSet{1} << member; }

template <class Visit>
void for_each_member(SmallSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

struct TinyVertex {
  SmallSet around;   // itself and its neighbours, eliminated ones too
  SmallSet columns;  // that have it as a row
  Index degree;      // the weight of its neighbours
  Offset key;        // its stage, its fill and its number, as digits
};

constexpr Offset kFills = Offset{1} << 40;

}  // namespace

EliminationTree tiny_min_degree(const Graph& graph, std::span<const Index> weights,
                                std::span<const Index> stages) {
  const Index size = graph.size();
  // Each neighbour beyond its newest clique may need an edge to every other neighbour.
  const auto key_of = [&](Index v, Index degree, Index clique) {
    const Offset fill = std::min(Offset{degree - clique} * degree, kFills - 1);
    return ((stages.empty() ? 0 : stages[v]) * kFills + fill) * kSetSize + v;
  };
  std::array<TinyVertex, kSetSize> vertices;
  SmallSet left = 0;     // the vertices that are not yet eliminated
  SmallSet orphans = 0;  // the columns that have no parent yet
  for (Index v = 0; v < size; ++v) {
    TinyVertex vertex{only(v), 0, 0, 0};
    for (const Index neighbour : graph[v]) {
      vertex.around |= only(neighbour);
      vertex.degree += weights[neighbour];
    }
    vertex.key = key_of(v, vertex.degree, 0);
    vertices[v] = vertex;
    left |= only(v);
  }

  EliminationTree tree{Array<Index>(size), Array<Index>(size, kNone), Array<Index>(size)};
  for (Index column = 0; column < size; ++column) {
    Offset least = std::numeric_limits<Offset>::max();
    for_each_member(left, [&](Index v) { least = std::min(least, vertices[v].key); });
    const auto pivot = static_cast<Index>(least & (kSetSize - 1));
    tree.permutation[column] = pivot;
    const Index weight = weights[pivot], degree = vertices[pivot].degree;
    tree.counts[column] = weight + degree;
    for_each_member(orphans & vertices[pivot].columns,
                    [&](Index child) { tree.parents[child] = column; });
    orphans = (orphans & ~vertices[pivot].columns) | only(column);

    left &= ~only(pivot);
    const SmallSet clique = vertices[pivot].around & left;
    for_each_member(clique, [&](Index v) {
      TinyVertex& vertex = vertices[v];
      Index own = vertex.degree - weight;
      for_each_member(clique & ~vertex.around, [&](Index other) { own += weights[other]; });
      vertex = {vertex.around | clique, vertex.columns | only(column), own,
                key_of(v, own, degree - weights[v])};
    });
  }
  return tree;
}

}  // namespace symplan::symbolic
