#include "symbolic/threads.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <exception>

namespace symplan::symbolic {
namespace {

// TBB's threads and locks do not survive a fork.
const pid_t kFirstProcess = getpid();

}  // namespace

int usable_threads(double useful, int threads) {
  if (threads == 1 || useful < 2 || getpid() != kFirstProcess) return 1;
  const auto allowed = std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  const auto usable = static_cast<int>(std::min(useful, static_cast<double>(allowed)));
  return threads == 0 ? usable : std::min(threads, usable);
}

void run_on_workers(int workers, Callback<int> work) {
  if (workers <= 1) return work(0);

  // Helpers take the caller's rounding mode, and the caller takes no unrelated task as it waits.
  tbb::task_group_context context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  tbb::task_group helpers(context);
  std::exception_ptr failure;
  tbb::this_task_arena::isolate([&] {
    try {
      for (int worker = 1; worker < workers; ++worker)
        helpers.run([work, worker] { work(worker); });
      work(0);
    } catch (...) {
      failure = std::current_exception();
    }
    helpers.wait();
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace symplan::symbolic
