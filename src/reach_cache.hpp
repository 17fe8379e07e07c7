// A solver's values, gathered for each ReachPlan that it has met.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "numeric/triangular.hpp"

namespace symplan {

template <class T>
class ReachCache {
 public:
  using Reach = std::shared_ptr<const symbolic::ReachAnalysis>;

  /// Not while a solve runs.
  void note_new_values() { ++version_; }

  /// Valid while the caller holds `reach`.
  const numeric::Substituter<T>& solver_for(const Reach& reach,
                                            const numeric::TriangleValues<T>& values, int threads) {
    const std::scoped_lock lock(mutex_);
    if (last_ == nullptr || last_->key != reach.get()) last_ = &find(reach, threads);
    if (std::exchange(last_->version, version_) != version_) last_->solver.load(values);
    return last_->solver;
  }

 private:
  // The weak pointer keeps the plan's address from being used again.
  struct Gathered {
    Gathered(const Reach& reach, int threads)
        : key(reach.get()), plan(reach), solver(reach->substitution, threads) {}

    const symbolic::ReachAnalysis* key;
    std::weak_ptr<const symbolic::ReachAnalysis> plan;
    numeric::Substituter<T> solver;
    std::uint64_t version = 0;
  };

  // Values for plans that are gone are dropped when another plan comes, but in a large cache only
  // as often as keeps the sweeps linear.
  Gathered& find(const Reach& reach, int threads) {
    last_ = nullptr;
    if (const auto known = gathered_.find(reach.get()); known != gathered_.end())
      return known->second;
    if (gathered_.size() < kSmall || gathered_.size() > 2 * size_after_sweep_) {
      std::erase_if(gathered_, [](const auto& entry) { return entry.second.plan.expired(); });
      size_after_sweep_ = gathered_.size();
    }
    return gathered_.try_emplace(reach.get(), reach, threads).first->second;
  }

  static constexpr std::size_t kSmall = 256;

  std::mutex mutex_;
  std::unordered_map<const symbolic::ReachAnalysis*, Gathered> gathered_;
  Gathered* last_ = nullptr;
  std::size_t size_after_sweep_ = 0;
  std::uint64_t version_ = 1;
};

}  // namespace symplan
