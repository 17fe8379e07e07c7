// Runs a Boost.Graph algorithm on the dependencies of a triangular solve.
#include <iostream>
#include <iterator>
#include <list>
#include <vector>

#include <boost/graph/topological_sort.hpp>

#include <symplan/adapters/boost_graph.hpp>

int main() {
  // x1 and x2 wait for x0, and x3 for both of them.
  const std::vector<int> starts = {0, 3, 5, 7, 8}, rows = {0, 1, 2, 1, 3, 2, 3, 3};
  const symplan::TriangularPlan plan =
      symplan::analyze_triangular(symplan::Pattern::csc(4, 4, starts, rows));

  const symplan::Dag dag = plan.dag();
  std::list<int> order;
  boost::topological_sort(dag, std::front_inserter(order));
  for (const int unknown : order)
    std::cout << 'x' << unknown << " is on level " << plan.levels()[unknown] << '\n';
}
