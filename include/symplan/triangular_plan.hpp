// The inspector for triangular systems: from a pattern to a plan for solving with it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

namespace symplan {

namespace symbolic {
class TriangularAnalysis;
struct ReachAnalysis;
}  // namespace symbolic

/// A directed acyclic graph. It is a view, valid while its plan or a copy of that plan lives.
class Dag {
 public:
  Dag(std::span<const std::int64_t> starts, std::span<const std::int32_t> targets)
      : starts_(starts), targets_(targets) {}

  std::int32_t size() const { return static_cast<std::int32_t>(starts_.size() - 1); }
  std::int64_t edges() const { return std::ssize(targets_); }

  /// The vertices that wait for this one, each once, in the order in which they can be solved.
  std::span<const std::int32_t> successors(std::int32_t vertex) const {
    return targets_.subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

  /// The same as compressed rows.
  std::span<const std::int64_t> starts() const { return starts_; }
  std::span<const std::int32_t> targets() const { return targets_; }

 private:
  std::span<const std::int64_t> starts_;
  std::span<const std::int32_t> targets_;
};

/// All that T x = b needs to know and that depends only on T's pattern. Immutable, cheap to copy,
/// and safe to share between threads. T is the analyzed triangle or, if asked for, its transpose.
class TriangularPlan {
 public:
  explicit TriangularPlan(std::shared_ptr<const symbolic::TriangularAnalysis> analysis);

  // A move copies, so that no plan is ever left hollow.
  TriangularPlan(const TriangularPlan&) = default;
  TriangularPlan& operator=(const TriangularPlan&) = default;

  const Pattern& pattern() const;
  std::int32_t size() const;
  /// The half of the pattern that is read; never `both`.
  Triangle triangle() const;
  /// The stored entries that lie in the other half.
  std::int64_t ignored_entries() const;

  /// An edge goes from j to i if T has the entry (i, j), i != j.
  Dag dag() const;
  /// The longest path to each unknown. Unknowns of one level are independent.
  std::span<const std::int32_t> levels() const;

  /// The blocks of neighbouring rows that are solved as one dense supernode.
  std::int32_t blocks() const;
  /// The schedule's predicted work over its critical path: the most that threads can gain.
  double parallelism() const;

  /// The library's own view of the plan.
  const std::shared_ptr<const symbolic::TriangularAnalysis>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const symbolic::TriangularAnalysis> analysis_;
};

/// Reads `triangle`, `transposed` and `unit_diagonal`. Triangle::both finds the side, and refuses
/// a pattern with entries on both.
TriangularPlan analyze_triangular(const Pattern& pattern, const AnalysisOptions& options = {});

/// A plan for one pattern of b, pruned to the unknowns that it reaches. Immutable and shareable.
class ReachPlan {
 public:
  explicit ReachPlan(std::shared_ptr<const symbolic::ReachAnalysis> analysis);

  ReachPlan(const ReachPlan&) = default;
  ReachPlan& operator=(const ReachPlan&) = default;

  /// The pattern of x, ascending: all that the DAG reaches from b's rows.
  std::span<const std::int32_t> rows() const;
  /// The entries of T that a solve reads.
  std::int64_t entries() const;

  const std::shared_ptr<const symbolic::ReachAnalysis>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const symbolic::ReachAnalysis> analysis_;
};

/// b's rows may be unsorted and may repeat; the values of repeats are summed. After the first call
/// on a plan, it takes time in proportion to the edges reached.
ReachPlan analyze_reach(const TriangularPlan& plan, Indices b_rows);

}  // namespace symplan
