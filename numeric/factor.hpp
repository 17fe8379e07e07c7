// A plan's numbers: unit L and D, and the two programs that make and use them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "numeric/runner.hpp"
#include "numeric/singularity.hpp"

namespace symplan::numeric {

struct SolveOutcome {
  enum class Kind { solved, b_not_finite, x_not_finite };

  Kind kind = Kind::solved;
  /// max a_jj * max |x| / max |b|, which is at least the growth on the diagonally scaled matrix.
  double growth = 0;

  bool solved() const { return kind == Kind::solved; }
};

/// Checks no sizes and no call order; the public objects do. Columns are numbered as in the
/// elimination tree, and unknowns as by the caller.
template <class T>
class Factor {
 public:
  Factor(std::shared_ptr<const symbolic::Analysis> analysis, int threads, Runner runner = &run);

  /// What a Factor with one thread allocates, and its scratch for one column.
  static std::size_t bytes_for(const symbolic::Analysis& analysis);

  const symbolic::Analysis& analysis() const { return *analysis_; }
  Index size() const { return analysis_->tree.size(); }

  /// The numbers, at the places that symbolic::ColumnBlocks finds in this layout.
  const symbolic::Layout& layout() const { return layout_; }
  std::span<T> cells() { return cells_.span(); }
  /// For whoever changes an a_jj in them.
  void note_entry(T entry) { losses_.greatest_entry = std::max(losses_.greatest_entry, entry); }

  /// Takes the numbers of another factor of the same plan.
  void copy_numbers(const Factor& other);

  /// Returns the first column whose pivot is not positive and finite or whose a_jj / d_j reaches
  /// `loss_limit`, else kNone. Work that could not find an earlier one is skipped.
  Index factorize(const T* values, T shift, T loss_limit,
                  const std::function<void(double)>* progress = nullptr);

  /// Of the last factorization, after a success.
  const PivotLosses<T>& losses() const { return losses_; }

  /// Calls visit(unknown, a_jj, 1 / d_j) for every pivot, in no stated order.
  template <class Visit>
  void for_each_pivot(Visit visit) const {
    for (const symbolic::Segment& segment : layout_.segments)
      for_each_pivot(segment, analysis_->solve_maps.unknowns, visit);
  }

  /// Fills in unit L on its exact pattern, given in compressed columns.
  void export_unit_lower(const Pattern& pattern, std::span<T> values) const;

  std::size_t workspace_size(Offset columns) const;
  /// For a SingularityTest.
  std::size_t test_workspace_size() const { return 2 * Offset{size()} + workspace_size(1); }

  /// Leaves x as it was if b is not finite. If `reached` is given, it marks the clusters on
  /// the paths from the nonzeros of b, and the solve with L skips the others.
  SolveOutcome solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                     const char* reached = nullptr) const;
  bool solve_column(const T* b, T* x, std::span<T> workspace) const {
    return solve({b, size(), 1}, {x, size(), 1}, workspace).solved();
  }

 private:
  template <class Visit>
  void for_each_pivot(const symbolic::Segment& segment, std::span<const Index> names,
                      Visit visit) const {
    const T* diagonal = cells_.data() + segment.start;
    const T* reciprocal = diagonal + segment.pivots.size();
    for (const Index name : names.subspan(segment.pivots.begin, segment.pivots.size()))
      visit(name, *diagonal++, *reciprocal++);
  }

  Index judge_pivots(Index segment, T loss_limit);
  void gather_losses();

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
  PivotLosses<T> losses_;
};

extern template class Factor<double>;
extern template class Factor<float>;

}  // namespace symplan::numeric
