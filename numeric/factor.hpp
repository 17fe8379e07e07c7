// A plan's numbers: unit L and D, and the two programs that make and use them.
#pragma once

#include <memory>
#include <span>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "numeric/pivoting/two_by_two.hpp"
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

/// How pivots were chosen by value; empty if they were taken in order. The first two arrays go
/// with Structure::pivots.items, and so with the cells of 1 / d_j.
///
/// Each ColumnBlock reorders only the square of its own columns. Its k-th stored column, and the
/// k-th row of that square, belong to its column order[k], counted from the block's first. Rows
/// below a block's square are never reordered.
template <class T>
struct PivotChoices {
  symbolic::Array<symbolic::Local> order;
  /// Entry (k + 1, k) of D^-1, whose diagonal is in the cells. L is 0 there unless this is.
  symbolic::Array<T> couplings;
  /// Factor::permutation(), with each block's unknowns in the order of its stored columns.
  symbolic::Array<Index> permutation;

  bool empty() const { return order.empty(); }
};

/// Two are equal only if they are of one factor, and its numbers were not written in between.
struct Revision {
  std::shared_ptr<const void> identity;  // shared, so that no later factor can get its address
  std::uint64_t writes = 0;

  bool operator==(const Revision&) const = default;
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
  const std::shared_ptr<const symbolic::Analysis>& shared_analysis() const { return analysis_; }
  Index size() const { return analysis_->tree.size(); }

  /// The unknown of each column of the elimination tree.
  std::span<const Index> permutation() const { return analysis_->tree.permutation; }
  /// Row k of P A P^T is row pivot_order()[k] of A. It differs only by the choices of pivots.
  std::span<const Index> pivot_order() const {
    return choices_.empty() ? permutation() : choices_.permutation;
  }
  int threads() const { return threads_; }

  /// The numbers, at the places that the blocks give.
  const symbolic::Layout& layout() const { return layout_; }
  const symbolic::ColumnBlocks& blocks() const { return analysis_->column_blocks(layout_.lanes); }
  std::span<T> cells() { return cells_.span(); }
  std::span<const T> cells() const { return cells_.span(); }
  const PivotChoices<T>& choices() const { return choices_; }
  const Revision& revision() const { return revision_; }
  /// For whoever writes to the cells, and for whoever changes an a_jj in them.
  void note_write() { ++revision_.writes; }
  void note_entry(T entry) { losses_.greatest_entry = std::max(losses_.greatest_entry, entry); }

  /// Takes the numbers of another factor of the same plan.
  void copy_numbers(const Factor& other);

  /// Returns the first column whose pivot fails the policy's tests, else kNone. Work that could not
  /// find an earlier one is skipped.
  Index factorize(const T* values, T shift, const PivotPolicy<T>& policy,
                  const std::function<void(double)>* progress = nullptr);

  /// Chooses pivots as PivotSearch describes, and returns how many it has raised. It judges none.
  /// The plan must be one of symbolic/pivoting/fronts.hpp.
  Index factorize_with_pivoting(const T* values, T shift, const T* scales, T floor,
                                const std::function<void(double)>* progress = nullptr);

  /// Of the last factorize(), after a success.
  const PivotLosses<T>& losses() const { return losses_; }

  /// Calls visit(unknown, a_jj, 1 / d_j) for every pivot, in no stated order.
  template <class Visit>
  void for_each_pivot(Visit visit) const {
    for (const symbolic::Segment& segment : layout_.segments)
      for_each_pivot(segment, analysis_->solve_maps.unknowns, visit);
  }

  /// The same, with visit(column, a_jj, 1 / d_j), in the order of Structure::pivots.
  template <class Visit>
  void for_each_column(Visit visit) const {
    for (const symbolic::Segment& segment : layout_.segments)
      for_each_pivot(segment, analysis_->structure.pivots.items, visit);
  }

  /// Goes through D^-1, with one(column, 1 / d_j) and two(first column, inverse of the pivot).
  template <class One, class Two>
  void for_each_block_of_d(One one, Two two) const {
    const Index* const columns = analysis_->structure.pivots.items.data();
    for (const auto& [start, pivots, panels] : layout_.segments) {
      const T* reciprocal = cells_.data() + start + pivots.size();
      for (Index k = pivots.begin; k < pivots.end; ++k, ++reciprocal) {
        if (choices_.empty() || choices_.couplings[k] == 0) {
          one(columns[k], *reciprocal);
        } else {
          two(columns[k], TwoByTwo<T>{reciprocal[0], choices_.couplings[k], reciprocal[1]});
          ++k, ++reciprocal;
        }
      }
    }
  }

  /// Fills in unit L on its exact pattern, given in compressed columns, if there are no choices.
  void export_unit_lower(const Pattern& pattern, std::span<T> values) const;

  std::size_t workspace_size(Offset columns) const;
  static std::size_t workspace_size(const symbolic::Analysis& analysis, Offset columns);
  /// For a SingularityTest.
  std::size_t test_workspace_size() const { return 2 * Offset{size()} + workspace_size(1); }

  /// Leaves x as it was if b is not finite. If `reached` is given, it marks the clusters on
  /// the paths from the nonzeros of b, and the solve with L skips the others.
  SolveOutcome solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                     const char* reached = nullptr) const;
  /// Solves with unit L alone, or with its transpose, for b and x in the order of P.
  SolveOutcome substitute(Sweep sweep, MatrixView<const T> b, MatrixView<T> x,
                          std::span<T> workspace) const;
  /// Multiplies x, in the order of P, by D or by its inverse.
  void multiply_by_d(bool inverted, T* x) const;
  /// Multiplies x, in the order of P, by unit L or by its transpose.
  void multiply(bool transposed, T* x, std::span<T> workspace) const;
  std::size_t product_workspace_size() const { return blocks().tallest() + symbolic::kMostLanes; }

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

  FactorContext<T> context_for(const T* values, T shift, const PivotPolicy<T>& policy,
                               const PivotSearch<T>* search);
  template <class RunStep>
  void run_factor_steps(const FactorContext<T>& context,
                        const std::function<void(double)>* progress, const RunStep& run_step);
  void reorder(bool to_stored, T* x) const;
  SolveOutcome run_sweeps(Sweep sweep, MatrixView<const T> b, MatrixView<T> x,
                          std::span<T> workspace, const char* reached) const;
  Index judge_pivots(Index segment, const PivotPolicy<T>& policy);
  void gather_losses();

  std::shared_ptr<const symbolic::Analysis> analysis_;
  int threads_;
  Runner runner_;
  const Kernels<T>& kernels_;
  const symbolic::Layout& layout_;

  Buffer<T> cells_;
  Buffer<T> pool_;
  Buffer<T> stacks_;
  symbolic::Array<std::byte> runner_scratch_;
  symbolic::Array<PivotSummary<T>> summaries_;  // by segment
  PivotLosses<T> losses_;
  PivotChoices<T> choices_;
  Revision revision_{std::make_shared<char>()};
};

extern template class Factor<double>;
extern template class Factor<float>;

}  // namespace symplan::numeric
