// The library's one way to use more than the calling thread.
#pragma once

#include <algorithm>
#include <atomic>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Refers to a callable. Unlike std::function, it never allocates.
template <class... Arguments>
class Callback {
 public:
  template <class Callable>
  Callback(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Arguments...);
};

/// How many threads to use for work that can keep `useful` busy, if the caller allows `threads`
/// (0 for all). It is 1, without a call to TBB, if either is 1 and in a forked child.
int usable_threads(double useful, int threads);

/// Calls work(0) here, and work(1) to work(workers - 1) on other threads or else here afterwards.
/// So work(0) must be able to finish alone. An exception is passed on once all have returned.
void run_on_workers(int workers, Callback<int> work);

/// Calls work(i) for each i below `count`, in no stated order.
template <class Work>
void for_each_index(Index count, int workers, const Work& work) {
  if (workers <= 1) {
    for (Index index = 0; index < count; ++index) work(index);
    return;
  }
  std::atomic<Index> next = 0;
  run_on_workers(std::min(workers, count), [&](int /*worker*/) {
    for (Index index = next++; index < count; index = next++) work(index);
  });
}

/// Calls each of some independent jobs. The longest should come first.
template <class... Jobs>
void side_by_side(int workers, const Jobs&... jobs) {
  const Callback<> all[] = {jobs...};
  for_each_index(sizeof...(jobs), workers, [&](Index job) { all[job](); });
}

}  // namespace symplan::symbolic
