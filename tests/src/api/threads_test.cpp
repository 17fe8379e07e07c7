// Threads, processes, and the state that they share.
#include <sys/wait.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

// Large enough for every phase to run in parallel, and for fronts of many tiles.
struct System {
  SparseMatrix<double> a = generated_matrix("grid3d:20");
  CholeskyPlan plan = analyze_cholesky(a.pattern(), {Triangle::lower});
  std::vector<double> b = random_vector(a.rows());

  std::vector<double> solution(int threads, int columns = 1) const {
    Cholesky<double> factor(plan, {.threads = threads});
    if (!factor.factorize(a)) return {};
    return solved(factor, random_vector(a.rows() * columns));
  }
};

template <class Work>
auto on_eight_threads(Work work) {
  std::array<decltype(work()), 8> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& result : results) threads.emplace_back([&] { result = work(); });
  }
  return results;
}

}  // namespace

TEST_CASE_FIXTURE(System, "C1: calls from the caller's parallel loop keep to its limit") {
  const std::vector serial = solution(1);
  for (const int limit : {1, 3}) {
    std::array<std::vector<double>, 6> results;
    with_threads(limit, [&] {
      tbb::parallel_for(0, 6, [&](int i) { results[i] = solution(8); });
      CHECK(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) ==
            limit);
    });
    for (const auto& x : results) CHECK(same_bits(x, serial));
  }
}

TEST_CASE("C1: a small problem runs serially") {
  const auto analysis =
      analyze_cholesky(generated_matrix("grid2d:10").pattern(), {Triangle::lower}).analysis();
  CHECK(numeric::workers_for(analysis->factor_program.schedule, 0) == 1);
  CHECK(numeric::workers_for(analysis->solve_program.schedule, 0) == 1);
}

TEST_CASE_FIXTURE(System, "C2: 1, 2 and 8 threads give the same bits, run after run") {
  for (const int columns : {1, 16}) {
    const std::vector serial = solution(1, columns);
    REQUIRE(backward_error(in_triangle(a, Triangle::both), std::span(serial).first(b.size()), b) <
            1e-15);
    for (const int threads : {1, 2, 8})
      with_threads(threads, [&] {
        REQUIRE(numeric::workers_for(plan.analysis()->factor_program.schedule, threads) >=
                std::min(threads, 4));
        for (int run = 0; run < 10; ++run) CHECK(same_bits(solution(threads, columns), serial));
      });
  }
}

TEST_CASE_FIXTURE(System, "helpers round as the caller does") {
  const std::vector nearest = solution(0);
  std::fesetround(FE_UPWARD);
  const std::vector serial = solution(1), parallel = solution(0);
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  CHECK(same_bits(parallel, serial));
  CHECK_FALSE(same_bits(serial, nearest));
}

TEST_CASE_FIXTURE(System, "C3: threads share a plan, and a factor") {
  const auto from_one_plan = on_eight_threads([&] { return solution(0); });
  const std::vector serial = solution(1);
  for (const auto& x : from_one_plan) CHECK(same_bits(x, serial));

  Cholesky<double> factor(plan);
  REQUIRE(factor.factorize(a));
  for (const int matches : on_eight_threads([&] {
         int count = 0;
         for (int run = 0; run < 20; ++run)
           count += static_cast<int>(same_bits(solved(factor, b), serial));
         return count;
       }))
    CHECK(matches == 20);
}

TEST_CASE_FIXTURE(System, "C4: a forked child factors too") {
  const std::vector parallel = solution(0);
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(same_bits(solution(0), parallel) ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

TEST_CASE_FIXTURE(System, "C5: METIS repeats, and leaves rand() and signal handlers alone") {
  const auto order = [&] {
    const CholeskyPlan dissected =
        analyze_cholesky(a.pattern(), {Triangle::lower, Ordering::metis});
    return std::vector(dissected.permutation().begin(), dissected.permutation().end());
  };
  struct sigaction handler {};
  struct sigaction original {};
  handler.sa_sigaction = [](int, siginfo_t*, void*) {};
  handler.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGTERM, &handler, &original);
  std::srand(1);
  const std::array expected{std::rand(), std::rand()};

  std::srand(1);
  CHECK(std::rand() == expected[0]);
  const std::vector alone = order();
  CHECK(std::rand() == expected[1]);
  for (const auto& permutation : on_eight_threads(order)) CHECK(permutation == alone);

  struct sigaction after {};
  sigaction(SIGTERM, &original, &after);
  CHECK((after.sa_sigaction == handler.sa_sigaction));
  CHECK((after.sa_flags & handler.sa_flags) == handler.sa_flags);
}
