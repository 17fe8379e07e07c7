// The inspector: from a symmetric pattern to a plan for factoring it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

namespace symplan {

namespace symbolic {
class Analysis;
}

/// The most entries that a factor may have.
inline constexpr std::int64_t kMaxFactorEntries = std::int64_t{1} << 35;

/// All that P A P^T = L L^T needs to know and that depends only on A's pattern. Immutable, cheap
/// to copy, and safe to share between threads. Columns of L are numbered as in P A P^T.
class CholeskyPlan {
 public:
  explicit CholeskyPlan(std::shared_ptr<const symbolic::Analysis> analysis);

  // A move copies, so that no plan is ever left hollow.
  CholeskyPlan(const CholeskyPlan&) = default;
  CholeskyPlan& operator=(const CholeskyPlan&) = default;

  const Pattern& pattern() const;
  std::int32_t size() const;

  /// The exact nnz(L), diagonal included.
  std::int64_t factor_entries() const;
  /// The sum of the squared column counts.
  double flops() const;
  /// The memory of a one-thread Cholesky<T> on this processor, scratch for one column included.
  template <Scalar T = double>
  std::int64_t bytes() const;

  /// The ordering in use; never `automatic`.
  Ordering ordering() const;
  /// Row and column k of P A P^T are row and column permutation()[k] of A.
  std::span<const std::int32_t> permutation() const;
  /// The elimination tree: each column's parent, or -1 for a root.
  std::span<const std::int32_t> parents() const;
  /// Each column's height in the tree, 0 for a leaf. Columns of one level are independent.
  std::span<const std::int32_t> levels() const;
  /// The entries in each column of L, diagonal included.
  std::span<const std::int32_t> column_counts() const;
  /// Calls visit(column, rows) for the columns of L in order. Rows ascend from the diagonal.
  void for_each_factor_column(
      const std::function<void(std::int32_t, std::span<const std::int32_t>)>& visit) const;

  /// The number of dense fronts.
  std::int32_t supernodes() const;
  /// A schedule's predicted work over its critical path: the most that threads can gain.
  double factor_parallelism() const;
  double solve_parallelism() const;

  /// The library's own view of the plan.
  const std::shared_ptr<const symbolic::Analysis>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const symbolic::Analysis> analysis_;
};

CholeskyPlan analyze_cholesky(const Pattern& pattern, const AnalysisOptions& options = {});

/// Uses the caller's ordering, exactly: unknown permutation[k] is eliminated k-th.
CholeskyPlan analyze_cholesky(const Pattern& pattern, Indices permutation,
                              const AnalysisOptions& options = {});

/// For a pattern that differs from the earlier plan's in a few places: keeps that plan's ordering
/// wherever it is still good. Unknowns keep their numbers; the last ones may come or go.
CholeskyPlan analyze_cholesky(const Pattern& pattern, const CholeskyPlan& earlier,
                              const AnalysisOptions& options = {});

}  // namespace symplan
