#include <amd.h>

#include <string>

#include <symplan/error.hpp>

#include "symbolic/ordering/methods.hpp"

namespace symplan::symbolic {

// amd_2 is amd_order without its checks and its forming of A + A^T, which a Graph makes needless.
Array<Index> amd_ordering(const Graph& graph) {
  const Index n = graph.size();
  if (n == 0) return {};
  const Offset used = std::ssize(graph.items);
  const Offset room = used + used / 5 + 2 * Offset{n};
  if (room > kMaxIndex)
    throw Error("too large: AMD cannot order a graph of " + std::to_string(used / 2) + " edges");

  Array<Index> neighbours(room);
  std::copy(graph.items.begin(), graph.items.end(), neighbours.begin());
  Array<Index> starts(graph.starts.begin(), graph.starts.end());
  Array<Index> lengths(n);
  for (Index vertex = 0; vertex < n; ++vertex) lengths[vertex] = graph.length(vertex);

  Array<Index> order(n);
  Array<Index> scratch(6 * Offset{n});
  const auto work = [&](Offset array) { return scratch.data() + array * n; };
  amd_2(n, starts.data(), neighbours.data(), lengths.data(), static_cast<Index>(room),
        static_cast<Index>(used), work(0), work(1), order.data(), work(2), work(3), work(4),
        work(5), nullptr, nullptr);
  return order;
}

}  // namespace symplan::symbolic
