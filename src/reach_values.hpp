// A solver's values in the forms that sparse right-hand sides need, made when first asked for.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "numeric/triangular.hpp"
#include "symbolic/triangular/analysis.hpp"

namespace symplan {

template <class T>
class ReachValues {
 public:
  using Reach = std::shared_ptr<const symbolic::ReachAnalysis>;

  ReachValues(const symbolic::TriangularAnalysis& analysis, const numeric::Substituter<T>& whole,
              int threads)
      : analysis_(analysis), whole_(whole), threads_(threads) {}

  /// Not while a solve runs.
  void note_new_values() {
    ++version_;
    has_columns_ = false;
  }

  /// As symbolic::Dependents orders them.
  const T* by_columns() {
    if (!has_columns_.load(std::memory_order_acquire)) unload_columns();
    return columns_.data();
  }

  /// After by_columns().
  const symbolic::Dependents& dependents() const { return *dependents_; }

  /// Valid while the caller holds `reach`.
  const numeric::Substituter<T>& solver_for(const Reach& reach) {
    const T* const values = by_columns();
    const std::scoped_lock lock(mutex_);
    if (last_ == nullptr || last_->key != reach.get()) last_ = &find(reach);
    if (std::exchange(last_->version, version_) != version_)
      last_->solver.load(values, numeric::Diagonal::reciprocals);
    return last_->solver;
  }

 private:
  // The weak pointer keeps the plan's address from being used again.
  struct Gathered {
    Gathered(const Reach& reach, int threads)
        : key(reach.get()),
          plan(reach),
          solver(reach->substitution, reach->triangle.rows, threads) {}

    const symbolic::ReachAnalysis* key;
    std::weak_ptr<const symbolic::ReachAnalysis> plan;
    numeric::Substituter<T> solver;
    std::uint64_t version = 0;
  };

  [[gnu::noinline]] void unload_columns() {
    const std::scoped_lock lock(mutex_);
    if (has_columns_) return;
    dependents_ = &analysis_.dependents();
    const std::span<const symbolic::Index> positions = dependents_->positions;
    columns_.ensure(positions.size());
    whole_.unload(positions, columns_.data());
    has_columns_ = true;
  }

  // Values for plans that are gone are dropped when another plan comes, but in a large cache only
  // as often as keeps the sweeps linear.
  Gathered& find(const Reach& reach) {
    last_ = nullptr;
    if (const auto known = gathered_.find(reach.get()); known != gathered_.end())
      return known->second;
    if (gathered_.size() < kSmall || gathered_.size() > 2 * size_after_sweep_) {
      std::erase_if(gathered_, [](const auto& entry) { return entry.second.plan.expired(); });
      size_after_sweep_ = gathered_.size();
    }
    return gathered_.try_emplace(reach.get(), reach, threads_).first->second;
  }

  static constexpr std::size_t kSmall = 256;

  const symbolic::TriangularAnalysis& analysis_;
  const numeric::Substituter<T>& whole_;
  int threads_;
  std::mutex mutex_;
  const symbolic::Dependents* dependents_ = nullptr;
  numeric::Buffer<T> columns_;
  std::atomic<bool> has_columns_ = false;
  std::unordered_map<const symbolic::ReachAnalysis*, Gathered> gathered_;
  Gathered* last_ = nullptr;
  std::size_t size_after_sweep_ = 0;
  std::uint64_t version_ = 1;
};

}  // namespace symplan
