#include "src/batch/systems.hpp"

#include <atomic>
#include <limits>

#include "numeric/runner.hpp"
#include "src/checks.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan::batch {
namespace {

using symbolic::divide_up;

constexpr Offset kMostSystems = std::numeric_limits<Index>::max();
// Checks, dispatch and a pass over the pivots, in a call of an ordinary factor.
constexpr double kCyclesPerCall = 200;
// What an ordinary factor holds beside L, roughly. One that pivots also keeps A.
constexpr double kBytesPerFactor = 2048, kBytesPerKeptEntry = 48;
// The most memory for factors that serve only to remember their pivots for the next call.
constexpr double kMostIdleBytes = 1 << 30;
// A factor is cold once for each team, and each team is the work of one thread.
constexpr Offset kLargestTeam = 64, kFewestTeams = 16;

// Whether so few systems finish sooner one after the other, each on all threads.
bool prefers_threads_within(const symbolic::Schedule& schedule, Offset count, int threads) {
  constexpr double kEfficiency = 0.8;
  const int within = numeric::workers_for(schedule, threads);
  if (within == 1 || count == 0) return false;
  const Offset rounds = divide_up(count, symbolic::usable_threads(count, threads));
  return count < rounds * kEfficiency * std::min<double>(within, schedule.parallelism());
}

}  // namespace

template <class T>
Systems<T>::Systems(const CholeskyPlan& plan, Offset count, Options options)
    : plan_(plan), options_(std::move(options)) {
  if (count < 0 || count > kMostSystems)
    throw Error("count is " + std::to_string(count) + ", but must be from 0 to " +
                std::to_string(kMostSystems));
  symbolic::require_memory("the batch", count * (sizeof(Alone) + sizeof(Status)));

  const symbolic::Analysis& analysis = *plan.analysis();
  const symbolic::Schedule& schedule = analysis.factor_program.schedule;
  factor_cycles_ = kCyclesPerCall + schedule.work + plan.pattern().entries();
  solve_cycles_ = kCyclesPerCall + analysis.solve_program.schedule.work;
  const int lanes = numeric::best_batch_kernels<T>().lanes;
  const double group_cycles = symbolic::group_cost(analysis, lanes * sizeof(T));
  const double gain = count * (factor_cycles_ + solve_cycles_) /
                      (std::max<Offset>(1, divide_up(count, lanes)) * group_cycles);
  const bool in_lanes = gain > 1 && plan.size() > 0;

  std::visit(
      [&](auto& own) {
        check_threads(own.threads);
        if (own.precision != Precision::full) throw Error("a batch needs Precision::full");
        progress_ = std::exchange(own.progress, {});
        if (in_lanes || !prefers_threads_within(schedule, count, own.threads))
          threads_ = std::exchange(own.threads, 1);
      },
      options_);
  // Making the first ordinary factor checks the other options.
  OrdinaryFactor<T> first(plan, options_);
  scratch_size_ =
      symbolic::round_up(static_cast<Offset>(first->workspace_size()), symbolic::kMostLanes);
  alone_.resize(count);
  statuses_.resize(count);
  borrows_ = count > 1 && !pivots_by_value(options_);
  if (pivots_by_value(options_)) {
    team_size_ = symbolic::round_up(std::clamp<Offset>(count / kFewestTeams, 1, kLargestTeam),
                                    in_lanes ? lanes : 1);
    teams_.resize(divide_up(count, static_cast<int>(team_size_)));
  }
  if (count > 0 && !in_lanes) alone_.front().factor = std::move(first);
  if (!in_lanes) return;
  lanes_.emplace(plan, count, options_);
  scratch_size_ = std::max(scratch_size_, lanes_->scratch_size());
  factor_cycles_ /= gain;
  solve_cycles_ /= gain;
}

// A worker prefetches its next group, so it claims a few at a time if there are many.
template <class T>
Sharing Systems<T>::sharing(double cycles_each) const {
  const int lanes = lanes_ ? lanes_->lanes() : 1;
  const Offset groups = lanes_ ? std::clamp<Offset>(count() / lanes / 64, 1, 8) : 1;
  return {count(), cycles_each,
          symbolic::round_up(static_cast<int>(groups * lanes), static_cast<int>(team_size_)),
          threads_};
}

template <class T>
template <class Work>
void Systems<T>::for_each_group(const Sharing& sharing, const Work& work) const {
  const Offset step = lanes_ ? lanes_->lanes() : 1;
  equipment_.scratch.lend(sharing.workers() * scratch_size_, [&](std::span<T> scratch) {
    sharing.run([&](Extent systems, int worker) {
      for (Offset first = systems.begin; first < systems.end; first += step)
        work(Extent{first, std::min(first + step, systems.end)}, worker,
             scratch.subspan(worker * scratch_size_, scratch_size_));
    });
  });
}

// A Cholesky tests its first factor harder than the later ones. Which system meets that test must
// not be up to the threads, so the identity does, and each system is tested on its first success.
template <class T>
void Systems<T>::equip(int workers) {
  while (borrows_ && std::ssize(equipment_.factors) < workers) {
    OrdinaryFactor<T> factor(plan_, options_);
    static_cast<void>(factor->factorize(std::vector<T>(plan_.pattern().entries()), 1));
    equipment_.factors.push_back(std::move(factor));
  }
}

template <class T>
double Systems<T>::bytes_alone() const {
  const double copy_of_a =
      pivots_by_value(options_) ? kBytesPerKeptEntry * plan_.pattern().entries() : 0;
  return count() * (kBytesPerFactor + plan_.bytes<T>() + copy_of_a);
}

template <class T>
Offset Systems<T>::factorize(const Matrices<T>& matrices, const Vectors<T>* vectors,
                             std::span<Status> statuses) {
  const bool keeps = vectors == nullptr;
  const Sharing shares = sharing(factor_cycles_ + (keeps ? 0 : solve_cycles_));
  if (lanes_ || !keeps) equip(shares.workers());
  if (lanes_ && keeps) lanes_->make_room();
  if (!lanes_ && keeps && count() > 1 && !alone_.back().factor)
    symbolic::require_memory("the batch", bytes_alone());
  const bool discards = !keeps && pivots_by_value(options_) && bytes_alone() > kMostIdleBytes;
  for (Team& team : teams_) team.has_leader = false;

  FirstFault fault;
  std::atomic<Offset> finished = 0;
  for_each_group(shares, [&](Extent group, int worker, std::span<T> scratch) {
    const Solved solved =
        !suits_lanes(group) ? Solved{}
        : keeps             ? Solved{lanes_->factorize(group, matrices, scratch.data()), {}}
                : lanes_->factorize_and_solve(group, matrices, *vectors, scratch.data());
    for (int lane = 0; lane < group.size(); ++lane) {
      const Offset system = group.begin + lane;
      statuses_[system] = {};
      alone_[system].is_used = !solved.factored[lane];
      if (solved.factored[lane]) alone_[system].is_indefinite = false;
      const OrdinaryFactor<T>* const alone =
          solved.factored[lane] ? nullptr : &factorize_alone(system, matrices, worker, keeps);
      if (!keeps && !solved.written[lane])
        finish_solve(system, solved, lane, alone, *vectors, scratch, fault);
      if (discards) discard_factors(system);
    }
    if (!progress_) return;
    const Offset done = finished += group.size();
    if (worker == 0 && done < count()) progress_(static_cast<double>(done) / count());
  });
  if (progress_) progress_(1);

  outcome_ = keeps ? Outcome::factors : Outcome::statuses;
  std::ranges::copy(statuses_, statuses.begin());
  fault.throw_if_any();
  return std::ranges::count_if(statuses_, [](Status status) { return !status; });
}

// Its team's go with the last member's.
template <class T>
void Systems<T>::discard_factors(Offset system) {
  alone_[system].factor.reset();
  alone_[system].stands_apart = false;
  if ((system + 1) % team_size_ == 0 || system + 1 == count()) teams_[system / team_size_] = {};
}

// A matrix that was indefinite last time most likely still is.
template <class T>
bool Systems<T>::suits_lanes(Extent group) const {
  return lanes_ && !std::ranges::all_of(symbolic::slice(alone_, group), &Alone::is_indefinite);
}

// Most systems that the lanes refuse will fail, and the worker's factor is enough to show it.
template <class T>
OrdinaryFactor<T>& Systems<T>::factorize_alone(Offset system, const Matrices<T>& matrices,
                                               int worker, bool keeps) {
  Alone& alone = alone_[system];
  Status& status = statuses_[system];
  if (team_size_ > 1 && !keeps && !alone.stands_apart) return factorize_in_team(system, matrices);
  if (borrows_ && (lanes_ ? !alone.factor : !keeps)) {
    OrdinaryFactor<T>& borrowed = factorize_on(equipment_.factors[worker], system, matrices);
    if (status && !alone.has_succeeded) status = borrowed.test_singularity();
    if (status) alone.has_succeeded = true;
    if (!status || !lanes_) return borrowed;
  }
  if (!alone.factor) alone.factor.emplace(plan_, options_);
  return factorize_on(*alone.factor, system, matrices);
}

// Any other system that has to search takes what it found out of the team. So the next call finds
// the same pivots everywhere, and for the same values gives the same bits with no search.
template <class T>
OrdinaryFactor<T>& Systems<T>::factorize_in_team(Offset system, const Matrices<T>& matrices) {
  Team& team = teams_[system / team_size_];
  if (!team.factor) team.factor.emplace(plan_, options_);
  const std::int64_t searches = team.factor->searches();
  const bool has_searched = factorize_on(*team.factor, system, matrices).searches() != searches;
  if (statuses_[system] && !std::exchange(team.has_leader, true)) {
    if (has_searched || !team.spare) team.spare = team.factor;
  } else if (has_searched) {
    Alone& alone = alone_[system];
    alone.factor = std::exchange(team.factor, team.spare);
    alone.stands_apart = true;
    return *alone.factor;
  }
  return *team.factor;
}

template <class T>
OrdinaryFactor<T>& Systems<T>::factorize_on(OrdinaryFactor<T>& factor, Offset system,
                                            const Matrices<T>& matrices) {
  const Status status = factor->factorize(matrices.values.column(system), matrices.shift);
  statuses_[system] = status;
  Alone& alone = alone_[system];
  alone.is_indefinite = status && pivots_by_value(options_) && factor->inertia().negative > 0;
  if (status) alone.changed_pivots = factor.changed_pivots();
  return factor;
}

template <class T>
void Systems<T>::solve(const Vectors<T>& vectors) const {
  require(Outcome::factors);
  FirstFault fault;
  for_each_group(sharing(solve_cycles_), [&](Extent group, int /*worker*/, std::span<T> scratch) {
    Lanes factored;
    for (int lane = 0; lane < group.size(); ++lane)
      factored[lane] = !alone_[group.begin + lane].is_used;
    const Solved solved =
        factored.any() ? lanes_->solve(group, factored, vectors, scratch.data()) : Solved{};
    for (int lane = 0; lane < group.size(); ++lane) {
      if (solved.written[lane]) continue;
      const auto& alone = alone_[group.begin + lane].factor;
      finish_solve(group.begin + lane, solved, lane, alone ? &*alone : nullptr, vectors, scratch,
                   fault);
    }
  });
  fault.throw_if_any();
}

// For a system that the lanes have not written.
template <class T>
void Systems<T>::finish_solve(Offset system, const Solved& solved, int lane,
                              const OrdinaryFactor<T>* alone, const Vectors<T>& vectors,
                              std::span<T> scratch, FirstFault& fault) const {
  const std::span<const T> b = vectors.b.column(system);
  const std::span<T> x = vectors.x.column(system);
  const auto solve = [&] {
    if (!solved.factored[lane]) return (*alone)->solve(b, x, scratch);
    if (!solved.singular[lane]) throw StatusError(solved.singular[lane]);
    check_finite(one_column(b));
    throw_overflow();
  };
  if (!statuses_[system] || !fault.attempt(system, solve))
    std::ranges::fill(x, std::numeric_limits<T>::quiet_NaN());
}

template <class T>
void Systems<T>::require(Outcome least) const {
  if (outcome_ >= least) return;
  throw Error(outcome_ == Outcome::none ? "there are no factors: factorize has not finished"
                                        : "there are no factors: factorize_and_solve keeps none");
}

template <class T>
auto Systems<T>::succeeded(Offset system, Outcome least) const -> const Alone& {
  if (system < 0 || system >= count())
    throw Error("system = " + std::to_string(system) + " is out of range: there are " +
                std::to_string(count()) + " systems, counted from 0");
  require(least);
  if (!statuses_[system])
    throw Error("system " + std::to_string(system + 1) +
                " has no factor: " + statuses_[system].message());
  return alone_[system];
}

template <class T>
double Systems<T>::log_determinant(Offset system) const {
  const Alone& alone = succeeded(system, Outcome::factors);
  if (alone.is_used) return (*alone.factor)->log_determinant();
  equipment_.scratch.lend(scratch_size_, [&](std::span<T> scratch) {
    if (const Status status = lanes_->test_singularity(system, scratch.data()); !status)
      throw StatusError(status, "system " + std::to_string(system + 1) + ": " + status.message());
  });
  return lanes_->log_determinant(system);
}

template <class T>
Inertia Systems<T>::inertia(Offset system) const {
  const Alone& alone = succeeded(system, Outcome::factors);
  return alone.is_used ? (*alone.factor)->inertia() : lanes_->inertia(system);
}

template <class T>
Index Systems<T>::changed_pivots(Offset system) const {
  const Alone& alone = succeeded(system, Outcome::statuses);
  return alone.is_used ? alone.changed_pivots : lanes_->changed_pivots(system);
}

template class Systems<double>;
template class Systems<float>;

}  // namespace symplan::batch
