// A plan's numbers: unit L and D, and the two programs that make and use them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "numeric/runner.hpp"

namespace symplan::numeric {

enum class SolveOutcome { solved, b_not_finite, x_not_finite };

/// Checks no sizes and no call order; the public objects do. Columns are numbered as in the
/// elimination tree.
template <class T>
class Factor {
 public:
  Factor(std::shared_ptr<const symbolic::Analysis> analysis, int threads, Runner runner = &run);

  /// What a Factor with one thread allocates, and its scratch for one column.
  static std::size_t bytes_for(const symbolic::Analysis& analysis);

  const symbolic::Analysis& analysis() const { return *analysis_; }

  /// Takes the numbers of another factor of the same plan.
  void copy_numbers(const Factor& other);

  /// Returns the first column whose pivot is not positive and finite or whose a_jj / d_j reaches
  /// `loss_limit`, else kNone. Work that could not find an earlier one is skipped.
  Index factorize(const T* values, T shift, T loss_limit,
                  const std::function<void(double)>* progress = nullptr);

  /// Of all pivots, after a success.
  PivotSummary<T> pivot_summary() const;

  /// Calls visit(column, a_jj, 1 / d_j) for every column, in no stated order.
  template <class Visit>
  void for_each_pivot(Visit visit) const {
    for (const symbolic::Segment& segment : layout_.segments) for_each_pivot(segment, visit);
  }

  /// Fills in unit L on its exact pattern, given in compressed columns.
  void export_unit_lower(const Pattern& pattern, std::span<T> values) const;

  std::size_t workspace_size(Offset columns) const;

  /// Leaves x as it was if b is not finite.
  SolveOutcome solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace) const;

 private:
  template <class Visit>
  void for_each_pivot(const symbolic::Segment& segment, Visit visit) const {
    const T* diagonal = cells_.data() + segment.start;
    for (const Index column : slice(analysis_->structure.pivots.items, segment.pivots)) {
      visit(column, diagonal[0], diagonal[segment.pivots.size()]);
      ++diagonal;
    }
  }

  Index judge_pivots(Index segment, T loss_limit);

  std::shared_ptr<const symbolic::Analysis> analysis_;
  int threads_;
  Runner runner_;
  const Kernels<T>& kernels_;
  const symbolic::Layout& layout_;

  Buffer<T> cells_;
  Buffer<T> pool_;
  Buffer<T> stacks_;
  std::vector<std::byte> runner_scratch_;
  std::vector<PivotSummary<T>> summaries_;  // by segment
};

extern template class Factor<double>;
extern template class Factor<float>;

}  // namespace symplan::numeric
