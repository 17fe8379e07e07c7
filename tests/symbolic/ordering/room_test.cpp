#include <sys/resource.h>

#include "symbolic/sanitizers.hpp"
#include "tests/symbolic/ordering/support.hpp"

namespace symplan::testing {
namespace {

constexpr rlim_t kCapBytes = 350 << 20;

CholeskyPlan plan_under_cap(const Pattern& pattern, Ordering ordering) {
  struct Cap {
    Cap() {
      getrlimit(RLIMIT_DATA, &old);
      const rlimit lowered{kCapBytes, old.rlim_max};
      REQUIRE(setrlimit(RLIMIT_DATA, &lowered) == 0);
    }
    ~Cap() { setrlimit(RLIMIT_DATA, &old); }
    rlimit old{};
  } const cap;
  return analyze_cholesky(pattern, {Triangle::lower, ordering, 1, 1});
}

// A random tree, with more edges anywhere.
Pattern random_network(int size, int more_edges) {
  std::mt19937 random(1);
  Entries entries;
  for (int i = 1; i < size; ++i) entries.push_back({i, random_int(random, 0, i - 1), 1});
  for (int edge = 0; edge < more_edges; ++edge)
    entries.push_back({random_int(random, 0, size - 1), random_int(random, 0, size - 1), 1});
  return lower_pattern(size, entries);
}

// A sanitizer maps terabytes of shadow memory.
TEST_SUITE("under a memory cap" * doctest::skip(symbolic::kIsSanitized)) {
  TEST_CASE("a random graph is refused before it is ordered") {
    check_error([] { plan_under_cap(random_network(200'000, 400'000), Ordering::amd); },
                {"too large", "a factor of at least", "350 MiB"});
  }

  TEST_CASE("a graph that only spreads like one is not refused") {
    CHECK(plan_under_cap(random_network(100'000, 20'000), Ordering::min_degree).size() == 100'000);
  }

  TEST_CASE("a candidate that cannot fit changes nothing") {
    const Pattern grid = generated_matrix("grid3d:58").pattern();
    check_error([&] { plan_under_cap(grid, Ordering::min_degree); }, {"too large", "350 MiB"});
    const CholeskyPlan capped = plan_under_cap(grid, Ordering::automatic);
    const CholeskyPlan free = analyze_cholesky(grid, once(Ordering::automatic));
    CHECK(std::ranges::equal(capped.permutation(), free.permutation()));
  }
}

}  // namespace
}  // namespace symplan::testing
