// What a batch holds, and how it shares its systems among lanes, ordinary factors and threads.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "numeric/scratch_pool.hpp"
#include "src/batch/lane_factors.hpp"
#include "src/first_fault.hpp"
#include "src/sharing.hpp"

namespace symplan::batch {

/// Checks its options, but no sizes of views.
template <class T>
class Systems {
 public:
  Systems(const CholeskyPlan& plan, Offset count, Options options);

  const CholeskyPlan& plan() const { return plan_; }
  Offset count() const { return std::ssize(statuses_); }
  bool is_vectorized() const { return lanes_.has_value(); }

  /// Whatever goes wrong next, the previous factors must not pass for the new ones.
  void forget() { outcome_ = Outcome::none; }
  /// With vectors, it solves at once and keeps no factors. Returns how many systems failed.
  Offset factorize(const Matrices<T>& matrices, const Vectors<T>* vectors,
                   std::span<Status> statuses);
  void solve(const Vectors<T>& vectors) const;

  double log_determinant(Offset system) const;
  Inertia inertia(Offset system) const;
  Index changed_pivots(Offset system) const;

 private:
  enum class Outcome { none, statuses, factors };

  /// What a system's last factorization left outside the lanes.
  struct Alone {
    bool is_used = false;
    bool has_succeeded = false;  // on a worker's factor
    bool is_indefinite = false;  // and pivoted by value, so that the lanes would refuse it
    bool stands_apart = false;   // from its team, whose pivots did not suit it
    Index changed_pivots = 0;
    std::optional<OrdinaryFactor<T>> factor;
  };

  /// With pivots by value, what one matrix needed shapes the next one's result, so a worker's
  /// factor would make bits depend on threads. Instead, fixed teams of neighbours share one, in
  /// order. Its pivots are those of the leader, which is the first to succeed in a call.
  struct Team {
    std::optional<OrdinaryFactor<T>> factor;
    std::optional<OrdinaryFactor<T>> spare;  // as the leader's last search left it
    bool has_leader = false;
  };

  /// What the workers use. A copy of a batch makes its own.
  struct Equipment {
    Equipment() = default;
    Equipment(const Equipment& /*other*/) {}

    mutable numeric::ScratchPool<T> scratch;
    std::vector<OrdinaryFactor<T>> factors;  // by worker
  };

  Sharing sharing(double cycles_each) const;
  /// Calls work(group, worker, scratch). Without lanes, a group is one system.
  template <class Work>
  void for_each_group(const Sharing& sharing, const Work& work) const;
  void equip(int workers);
  double bytes_alone() const;
  void discard_factors(Offset system);

  bool suits_lanes(Extent group) const;
  OrdinaryFactor<T>& factorize_alone(Offset system, const Matrices<T>& matrices, int worker,
                                     bool keeps);
  OrdinaryFactor<T>& factorize_in_team(Offset system, const Matrices<T>& matrices);
  OrdinaryFactor<T>& factorize_on(OrdinaryFactor<T>& factor, Offset system,
                                  const Matrices<T>& matrices);
  void finish_solve(Offset system, const Solved& solved, int lane, const OrdinaryFactor<T>* alone,
                    const Vectors<T>& vectors, std::span<T> scratch, FirstFault& fault) const;
  void require(Outcome least) const;
  const Alone& succeeded(Offset system, Outcome least) const;

  CholeskyPlan plan_;
  Options options_;  // of the ordinary factors
  std::function<void(double)> progress_;
  int threads_ = 1;                              // across the batch
  double factor_cycles_ = 1, solve_cycles_ = 1;  // for each system
  Offset scratch_size_ = 0;                      // for each worker
  bool borrows_ = false;                         // whether systems may share the workers' factors

  std::optional<LaneFactors<T>> lanes_;
  std::vector<Alone> alone_;
  Offset team_size_ = 1;
  std::vector<Team> teams_;
  std::vector<Status> statuses_;
  Outcome outcome_ = Outcome::none;
  Equipment equipment_;
};

extern template class Systems<double>;
extern template class Systems<float>;

}  // namespace symplan::batch
