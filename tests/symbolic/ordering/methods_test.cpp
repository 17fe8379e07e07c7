#include <atomic>
#include <cstdlib>
#include <set>
#include <thread>

#include "symbolic/analysis.hpp"
#include "symbolic/ordering/crossover.hpp"
#include "symbolic/ordering/no_fill.hpp"
#include "symbolic/ordering/separator.hpp"
#include "symbolic/ordering/shrunk_graph.hpp"
#include "tests/symbolic/ordering/support.hpp"

using namespace symplan;
using namespace symplan::symbolic;
using namespace symplan::testing;

namespace {

Graph graph_named(const char* name) {
  return graph_of(generated_matrix(name).pattern(), Triangle::lower);
}

void check_separates(const WeightedGraph& graph, const Cut& cut) {
  CHECK(cut.weights == Cut(graph, cut.sides).weights);
  int crossings = 0;
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    for (const Index neighbour : graph.neighbours[vertex])
      crossings += static_cast<int>(cut.sides[vertex] == 0 && cut.sides[neighbour] == 1);
  CHECK(crossings == 0);
}

}  // namespace

TEST_CASE("a graph has the edges that are read, however the pattern is stored") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const int size = random_int(random, 1, 12);
    std::set<std::pair<int, int>> places;
    for (int count = random_int(random, 0, 3 * size); count > 0; --count) {
      const int i = random_int(random, 0, size - 1), j = random_int(random, 0, size - 1);
      places.emplace(i, j);
      if (trial % 3 != 0 || count > 1) places.emplace(j, i);
    }
    std::vector<int> starts(size + 1), indices;
    for (const auto& [line, index] : places)
      for (int copy = trial % 5 == 0 ? random_int(random, 1, 2) : 1; copy > 0; --copy) {
        ++starts[line + 1];
        indices.push_back(index);
      }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    if (const int line = random_int(random, 0, size - 1); trial % 7 < 3)
      std::shuffle(indices.begin() + starts[line], indices.begin() + starts[line + 1], random);
    const Pattern pattern =
        (trial % 2 == 0 ? Pattern::csc : Pattern::csr)(size, size, starts, indices);

    for (const Triangle triangle : {Triangle::both, Triangle::lower, Triangle::upper}) {
      std::vector<std::set<int>> expected(size);
      pattern.for_each_entry([&](int row, int column, int) {
        if (row == column || !is_read(triangle, row, column)) return;
        expected[row].insert(column);
        expected[column].insert(row);
      });
      const Graph graph = graph_of(pattern, triangle);
      REQUIRE(graph.size() == size);
      for (int vertex = 0; vertex < size; ++vertex)
        REQUIRE(std::ranges::is_permutation(graph[vertex], expected[vertex]));
    }
  }
}

TEST_CASE("every ordering's tree, counts and rows are exact, and in postorder") {
  for (unsigned seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Pattern pattern = random_positive_definite(seed, seed % 7 < 2 ? 600 : 130).pattern();
    if (seed % 3 == 1) pattern = with_blocks(pattern, 3, seed % 5 < 2, random);
    const CholeskyPlan plan = analyze_cholesky(pattern, once(kOwnOrderings[seed % 4]));
    check_exact(plan);
    CHECK(std::ranges::is_sorted(postorder(plan.parents())));

    const Structure& structure = plan.analysis()->structure;
    bool rows_are_exact = true;
    plan.for_each_factor_column([&](Index column, std::span<const Index> rows) {
      const Index node = structure.supernodes.node_of_column[column];
      if (column == structure.pivots[node].back())
        rows_are_exact &= std::ranges::equal(structure.rows[node], rows.subspan(1));
    });
    CHECK(rows_are_exact);
  }
}

TEST_CASE("hubs of every size, and empty graphs, are counted exactly") {
  std::mt19937 random(2);
  Entries entries = entries_of(generated_matrix("grid2d:40").pattern());
  for (int hub = 0; hub < 8; ++hub)
    for (int spoke = 0; spoke < 10 << hub; ++spoke)
      entries.push_back({200 * hub, random_int(random, 0, 1999), 1});
  for (const Ordering ordering : kOwnOrderings)
    for (const Pattern& pattern : {lower_pattern(2000, entries), lower_pattern(500, {}), Pattern()})
      check_exact(analyze_cholesky(pattern, once(ordering)));
}

TEST_CASE("forests and bands get no fill, however they are numbered") {
  constexpr int kSize = 3000, kBand = 5;
  std::mt19937 random(3);
  const std::vector<int> names = random_permutation(kSize, random);
  Entries forest, band;
  for (int i = 1; i < kSize; ++i) {
    if (i % 100 != 0) forest.push_back({names[i], names[random_int(random, i / 2, i - 1)], 1});
    for (int j = std::max(0, i - kBand); j < i; ++j) band.push_back({names[i], names[j], 1});
  }
  for (const Entries& entries : {forest, band})
    CHECK(analyze_cholesky(lower_pattern(kSize, entries), once(Ordering::min_degree))
              .factor_entries() == kSize + std::ssize(entries));
}

TEST_CASE("a graph's own order is kept exactly when it has no fill") {
  std::mt19937 random(6);
  int kept = 0, refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    CAPTURE(trial);
    const int size = random_int(random, 1, 9), percent = random_int(random, 0, 100);
    Entries entries;
    for (int i = 0; i < size; ++i)
      for (int j = 0; j < i; ++j)
        if (random_int(random, 0, 99) < percent) entries.push_back({i, j, 1});
    const Graph graph = graph_of(lower_pattern(size, entries), Triangle::lower);
    const auto has_no_fill = [&](const EliminationTree& tree) {
      return tree.entries() == size + std::ssize(entries);
    };
    if (const std::optional<EliminationTree> tree = order_without_fill(graph)) {
      ++kept;
      const EliminationTree exact = eliminate(graph, tree->permutation);
      REQUIRE(has_no_fill(exact));
      REQUIRE((tree->parents == exact.parents && tree->counts == exact.counts));
      REQUIRE(std::ranges::is_sorted(postorder(tree->parents)));
    } else if (graph.length(0) != graph.length(size - 1)) {
      ++refused;
      Array<Index> order = identity_permutation(size);
      if (graph.length(size - 1) < graph.length(0)) std::ranges::reverse(order);
      REQUIRE_FALSE(has_no_fill(eliminate(graph, order)));
    }
  }
  CHECK((kept > 100 && refused > 100));
}

TEST_CASE("a band is taken from both ends, and an arrow from its tip") {
  constexpr int kSize = 20000, kWidth = 3;
  Entries band, arrow;
  for (int i = 1; i < kSize; ++i) {
    for (int j = std::max(0, i - kWidth); j < i; ++j) band.push_back({i, j, 1});
    for (int j = 0; j < std::min(i - 1, kWidth); ++j) arrow.push_back({i, j, 1});
    arrow.push_back({i, i - 1, 1});
  }
  const auto plan_without_fill = [&](const Entries& entries) {
    CholeskyPlan plan = analyze_cholesky(lower_pattern(kSize, entries), once(Ordering::automatic));
    check_exact(plan);
    CHECK(plan.factor_entries() == kSize + std::ssize(entries));
    return plan;
  };
  CHECK(plan_without_fill(band).factor_parallelism() > 1.5);
  CHECK(plan_without_fill(arrow).permutation().back() == 0);
}

TEST_CASE("blocks are found, even when their unknowns are scattered") {
  std::mt19937 random(4);
  for (const bool scattered : {false, true}) {
    const Graph graph =
        graph_of(with_blocks(generated_matrix("grid2d:12").pattern(), 4, scattered, random),
                 Triangle::lower);
    CHECK(ShrunkGraph(graph, {}).neighbours().size() == 144);
  }
}

TEST_CASE("cuts separate, also on levels that were handed down") {
  Random random(5);
  const Graph grid = graph_named("grid2d:40");
  const WeightedGraph graph{grid, Array<Index>(grid.size(), 1)};
  const Array<Level> levels = coarsened(graph, nullptr);
  Cut cut = multilevel_cut(graph, levels, {}, random);
  check_separates(graph, cut);
  refine_by_flow(graph, cut);
  check_separates(graph, cut);
  CHECK(cut.weights.badness() < 42);
  check_separates(graph, breadth_first_cut(graph, {}, random));

  std::vector<Index> side;
  for (Index vertex = 0; vertex < graph.size(); ++vertex)
    if (cut.sides[vertex] == 0) side.push_back(vertex);
  const WeightedGraph half = induced_subgraph(grid, graph.weights, side);
  const Array<Level> handed_down = restricted(levels, half, side);
  REQUIRE(handed_down.size() > 2);
  CHECK(handed_down.back().graph.total_weight() == half.size());
  const Cut lower = multilevel_cut(half, handed_down, {}, random);
  check_separates(half, lower);
  CHECK(lower.weights.badness() < 30);
}

TEST_CASE("the quick orderings are as good as the libraries'") {
  for (const char* name : {"grid2d:70", "grid3d:16", "solid:10"}) {
    CAPTURE(std::string(name));
    const Pattern pattern = generated_matrix(name).pattern();
    const auto flops = [&](Ordering method) {
      return analyze_cholesky(pattern, once(method)).flops();
    };
    CHECK(flops(Ordering::min_degree) < 1.2 * flops(Ordering::amd));
    CHECK(flops(Ordering::dissection) < 1.1 * flops(Ordering::metis));
  }
}

TEST_CASE("the thread count never changes an ordering") {
  const Pattern pattern = generated_matrix("grid3d:13").pattern();
  for (const int expected : {1, 1000}) {
    const auto plan = [&](int threads) {
      return analyze_cholesky(pattern, {Triangle::lower, Ordering::dissection, expected, threads});
    };
    const CholeskyPlan serial = plan(1), parallel = plan(0);
    CHECK(std::ranges::equal(serial.permutation(), parallel.permutation()));
  }
}

TEST_CASE("the automatic choice leaves rand() to the caller's other threads") {
  const Pattern pattern = generated_matrix("grid3d:10").pattern();
  std::srand(1);
  std::atomic<std::int64_t> draws = 0;
  int latest = 0;
  {
    const std::jthread drawer([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++draws) latest = std::rand();
    });
    while (draws == 0) std::this_thread::yield();
    check_exact(analyze_cholesky(pattern, {Triangle::lower, Ordering::automatic, 1000000, 1}));
  }
  std::srand(1);
  while (--draws > 0) std::rand();
  CHECK(std::rand() == latest);
}

TEST_CASE("a crossover takes each common subtree from the better ordering") {
  // Column 15 of the grid separates its halves. Each ordering does one half well.
  constexpr int kSide = 31;
  const Graph graph = graph_named("grid2d:31");
  const auto half_of = [](Index vertex) { return vertex % kSide <=> kSide / 2; };
  const Array<Index> good = choose_ordering(graph, once(Ordering::min_fill)).tree.permutation;
  const auto ordering = [&](bool is_left_good, bool is_right_good) {
    const Array<Index> poor = identity_permutation(graph.size());
    Array<Index> order;
    const auto add = [&](const Array<Index>& from, std::strong_ordering half) {
      std::ranges::copy_if(from, std::back_inserter(order),
                           [&](Index vertex) { return half_of(vertex) == half; });
    };
    add(is_left_good ? good : poor, std::strong_ordering::less);
    add(is_right_good ? good : poor, std::strong_ordering::greater);
    add(poor, std::strong_ordering::equal);
    return postordered(eliminate(graph, order));
  };
  const EliminationTree left = ordering(true, false), right = ordering(false, true);
  const Offset best = ordering(true, true).entries();
  REQUIRE(best < std::min(left.entries(), right.entries()));
  CHECK(crossover(graph, left, right).entries() == best);
  CHECK(crossover(graph, right, left).entries() == best);
  CHECK(crossover(graph, left, left).permutation == left.permutation);
}
