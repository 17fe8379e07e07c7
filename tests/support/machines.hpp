// Other machines than this one: older processors, more cores, and other turns of events.
#pragma once

#include <doctest/doctest.h>
#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "numeric/instruction_set.hpp"
#include "numeric/runner.hpp"

namespace symplan::testing {

/// Runs the test once for each set of kernels that this processor can run.
template <class Test>
void for_each_instruction_set(Test test) {
  using numeric::InstructionSet;
  const InstructionSet widest = numeric::widest_instruction_set();
  for (const auto& named : {std::pair{InstructionSet::avx512, "AVX-512"},
                            {InstructionSet::avx2, "AVX2"},
                            {InstructionSet::baseline, "baseline"}}) {
    if (named.first > widest) continue;
    INFO("instruction set ", std::string(named.second));
    numeric::choose_instruction_set(named.first);
    test();
  }
  numeric::choose_instruction_set(widest);
}

/// Runs the test where TBB really has this many threads, however few the cores.
template <class Test>
void with_threads(int threads, Test test) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(test);
}

/// Runs the work on a thread with a stack of 256 KiB.
template <class Work>
void on_small_stack(Work work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  const auto start = [](void* erased) -> void* {
    (*static_cast<Work*>(erased))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

/// Takes the tasks in a random valid order, another on each call.
inline void run_in_random_order(const numeric::Job& job) {
  static std::mt19937 random(1);
  auto waiting_for = job.schedule.predecessor_counts;
  std::vector<int> ready;
  for (int task = 0; task < job.schedule.size(); ++task)
    if (waiting_for[task] == 0) ready.push_back(task);
  // Uniform choices seldom let one branch run far ahead of another.
  const bool deep = random() % 2 == 0;
  while (!ready.empty()) {
    if (!deep || random() % 8 == 0) std::swap(ready[random() % ready.size()], ready.back());
    const int task = ready.back();
    ready.pop_back();
    job.body(task, 0);
    for (const int next : job.schedule.successors[task])
      if (--waiting_for[next] == 0) ready.push_back(next);
  }
}

}  // namespace symplan::testing
