#include <doctest/doctest.h>

#include "symbolic/update_pool.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::symbolic;

TEST_CASE("a schedule knows its work and its critical path") {
  const std::vector<Edge> diamond{{0, 1}, {0, 2}, {1, 3}, {2, 3}};
  const Schedule schedule = make_schedule({1, 10, 4, 2}, diamond);
  CHECK(schedule.work == 17);
  CHECK(schedule.critical_path == 13);
  CHECK(schedule.predecessor_counts == Array<Index>{0, 1, 1, 2});
  CHECK(schedule.urgencies == Array<float>{13, 12, 6, 2});
}

TEST_CASE("batches halve towards the end") {
  std::vector<Index> ends;
  for_each_batch(20, [&](Range batch) { ends.push_back(batch.end); });
  CHECK(ends == std::vector{10, 15, 18, 19, 20});
}

TEST_CASE("the pool reuses memory only after a reader that may be waited for") {
  UpdatePool pool;
  std::vector<Index> waits;
  CHECK(pool.acquire(10, 0, {}, waits) == 0);
  CHECK(pool.acquire(10, 0, {}, waits) == 10);
  pool.release({0, 10}, 3);
  pool.release({10, 20}, 5);

  SUBCASE("a recent stranger's is left alone") {
    CHECK(pool.acquire(4, 3, {}, waits) == 20);
    CHECK(waits.empty());
  }
  SUBCASE("a descendant's is free") {
    CHECK(pool.acquire(4, 0, {4, 6}, waits) == 10);
    CHECK(waits.empty());
  }
  SUBCASE("an old reader is waited for, and the last block can grow") {
    CHECK(pool.acquire(25, 4, {4, 6}, waits) == 0);
    CHECK(waits == std::vector{3});
    CHECK(pool.size() == 25);
  }
}

TEST_CASE("the schedules of large grids are fit for many cores") {
  for (const char* name : {"grid2d:1000", "grid3d:50"}) {
    CAPTURE(std::string(name));
    const CholeskyPlan plan = analyze_cholesky(testing::generated_matrix(name).pattern(),
                                               {Triangle::lower, Ordering::metis});
    CHECK(plan.factor_parallelism() >= 16);
    CHECK(plan.solve_parallelism() >= 8);
  }
}
