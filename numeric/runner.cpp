#include "numeric/runner.hpp"

#include <tbb/spin_mutex.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>

namespace symplan::numeric {
namespace {

using symbolic::kNone;

// Waking a sleeping worker pays off only if it can take about this many cycles off the caller.
constexpr double kCyclesPerHelper = 150e3;
constexpr int kSpinsBeforeYield = 2000;

// The tasks that are ready, the most urgent first.
class ReadyQueue {
 public:
  explicit ReadyQueue(const Job& job)
      : schedule_(job.schedule),
        waiting_for_(reinterpret_cast<Index*>(job.scratch.data())),
        heap_(waiting_for_ + schedule_.size()),
        unfinished_(schedule_.size()) {
    std::uninitialized_copy_n(schedule_.predecessor_counts.begin(), schedule_.size(), waiting_for_);
    for (Index task = 0; task < schedule_.size(); ++task)
      if (waiting_for_[task] == 0) push(task);
  }

  /// Records `finished`, unless it is kNone, and waits for another task. kNone ends the run.
  Index next_after(Index finished) {
    Index task = exchange(finished);
    for (int spins = 0; task == kNone && !is_over(); ++spins) {
      if (ready_.load(std::memory_order_relaxed) > 0)
        task = exchange(kNone);
      else if (spins > kSpinsBeforeYield)
        std::this_thread::yield();
    }
    return task;
  }

  double finished_share() const { return finished_cost_ / schedule_.work; }
  void abandon() { abandoned_ = true; }

 private:
  bool is_over() const { return unfinished_ == 0 || abandoned_; }

  auto less_urgent() const {
    return [this](Index a, Index b) { return schedule_.urgencies[a] < schedule_.urgencies[b]; };
  }

  void push(Index task) {
    const Index size = ready_.load(std::memory_order_relaxed) + 1;
    heap_[size - 1] = task;
    std::push_heap(heap_, heap_ + size, less_urgent());
    ready_.store(size, std::memory_order_relaxed);
  }

  Index pop() {
    const Index size = ready_.load(std::memory_order_relaxed);
    if (size == 0) return kNone;
    std::pop_heap(heap_, heap_ + size, less_urgent());
    ready_.store(size - 1, std::memory_order_relaxed);
    return heap_[size - 1];
  }

  // The task that follows in serial order stays with the worker, whose cache holds its data.
  Index exchange(Index finished) {
    const tbb::spin_mutex::scoped_lock lock(mutex_);
    if (abandoned_) return kNone;
    if (finished == kNone) return pop();
    Index follower = kNone;
    for (const Index task : schedule_.successors[finished]) {
      if (--waiting_for_[task] > 0) continue;
      if (task == finished + 1)
        follower = task;
      else
        push(task);
    }
    finished_cost_.store(finished_cost_ + schedule_.costs[finished], std::memory_order_relaxed);
    unfinished_.store(unfinished_ - 1, std::memory_order_release);
    return follower != kNone ? follower : pop();
  }

  const Schedule& schedule_;
  Index* waiting_for_;
  Index* heap_;
  tbb::spin_mutex mutex_;
  // Written under the lock, and read without it.
  std::atomic<Index> ready_ = 0;
  std::atomic<Index> unfinished_;
  std::atomic<double> finished_cost_ = 0;
  std::atomic<bool> abandoned_ = false;
};

void run_serially(const Job& job) {
  double finished = 0;
  for (Index task = 0; task < job.schedule.size(); ++task) {
    job.body(task, 0);
    if (job.progress != nullptr)
      (*job.progress)((finished += job.schedule.costs[task]) / job.schedule.work);
  }
}

void run_in_parallel(const Job& job) {
  ReadyQueue queue(job);
  symbolic::run_on_workers(job.workers, [&](int worker) {
    try {
      for (Index task = queue.next_after(kNone); task != kNone; task = queue.next_after(task)) {
        job.body(task, worker);
        if (worker == 0 && job.progress != nullptr) (*job.progress)(queue.finished_share());
      }
    } catch (...) {
      queue.abandon();
      throw;
    }
  });
  if (job.progress != nullptr) (*job.progress)(1);
}

}  // namespace

int workers_for(const Schedule& schedule, int threads, double scale) {
  if (schedule.size() == 1) return 1;
  const double shareable = scale * (schedule.work - schedule.critical_path);
  // Parallelism is a mean, and the busy stretches can use about twice as many.
  const double busy =
      schedule.parallelism() < symbolic::kLeastParallelism ? 1 : 2 * schedule.parallelism();
  const double useful = std::min(1 + shareable / kCyclesPerHelper, busy);
  return symbolic::usable_threads(useful, threads);
}

void run(const Job& job) {
  if (job.workers > 1)
    run_in_parallel(job);
  else
    run_serially(job);
}

}  // namespace symplan::numeric
