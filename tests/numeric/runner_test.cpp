#include <doctest/doctest.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "tests/support/machines.hpp"

using namespace symplan::numeric;
using namespace symplan::testing;
using symplan::symbolic::Edge;
using symplan::symbolic::make_schedule;

namespace {

std::vector<Edge> random_edges(int tasks, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Edge> edges;
  for (int task = 1; task < tasks; ++task)
    for (auto count = random() % 4; count > 0; --count)
      edges.push_back({static_cast<int>(random() % task), task});
  return edges;
}

Schedule independent_tasks(int tasks, float cost) {
  return make_schedule(std::vector(tasks, cost), {});
}

}  // namespace

TEST_CASE("each task runs once, after its predecessors, and no worker runs two at once") {
  constexpr int kTasks = 2000;
  for (const int workers : {1, 2, 8}) {
    const std::vector<Edge> edges = random_edges(kTasks, workers);
    const Schedule schedule = make_schedule(std::vector(kTasks, 1.0F), edges);
    std::vector<std::byte> scratch(runner_scratch_bytes(schedule));
    std::vector<int> starts(kTasks), ends(kTasks);
    std::vector<std::atomic<int>> busy(workers);
    std::atomic<int> clock = 0, clashes = 0;
    const auto body = [&](Index task, int worker) {
      clashes += busy[worker]++;
      starts[task] = ++clock;
      std::this_thread::yield();
      ends[task] = ++clock;
      --busy[worker];
    };
    with_threads(workers, [&] { run({schedule, workers, scratch, body}); });

    CHECK(clock == 2 * kTasks);
    CHECK(clashes == 0);
    CHECK(std::count(ends.begin(), ends.end(), 0) == 0);
    for (const Edge edge : edges) REQUIRE(ends[edge.before] < starts[edge.after]);
  }
}

TEST_CASE("a run ends though no helper ever arrives") {
  const Schedule schedule = independent_tasks(100, 1);
  std::vector<std::byte> scratch(runner_scratch_bytes(schedule));
  int by_caller = 0;
  const auto body = [&](Index, int worker) { by_caller += static_cast<int>(worker == 0); };
  with_threads(1, [&] { run({schedule, 4, scratch, body}); });
  CHECK(by_caller == 100);
}

TEST_CASE("progress rises to 1 on the calling thread, and an exception from it ends the run") {
  const Schedule schedule = independent_tasks(500, 2);
  std::vector<std::byte> scratch(runner_scratch_bytes(schedule));
  const auto body = [](Index, int) { std::this_thread::yield(); };
  for (const int workers : {1, 2}) {
    std::vector<double> shares;
    const std::function<void(double)> record = [&,
                                                caller = std::this_thread::get_id()](double share) {
      REQUIRE(std::this_thread::get_id() == caller);
      shares.push_back(share);
    };
    run({schedule, workers, scratch, body, &record});
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.back() == 1);

    const std::function<void(double)> interrupt = [](double) { throw std::domain_error("stop"); };
    CHECK_THROWS_AS(run({schedule, workers, scratch, body, &interrupt}), std::domain_error);
  }
}

TEST_CASE("C1: workers are limited by the work, the caller and TBB") {
  const Schedule large = independent_tasks(100, 1e7);
  with_threads(4, [&] {
    CHECK(workers_for(large, 0) == 4);
    CHECK(workers_for(large, 3) == 3);
    CHECK(workers_for(large, 1000) == 4);
    CHECK(workers_for(independent_tasks(100, 100), 0) == 1);
    CHECK(workers_for(independent_tasks(1, 1e9), 0) == 1);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    CHECK(workers_for(large, 0) == 1);
  });
}
