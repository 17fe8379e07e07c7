// Making the factor. numeric/factor_solve.cpp has its uses.
#include "numeric/factor.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "numeric/extremes.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan::numeric {
namespace {

using symbolic::FactorStep;
using symbolic::kMostLanes;
using symbolic::kNone;
using symbolic::round_up;

constexpr Index kNoFailure = std::numeric_limits<Index>::max();

// One spare vector, for loads that overhang.
std::size_t factor_cells(const symbolic::Layout& layout) { return layout.cells + kMostLanes; }

std::size_t stack_cells(const symbolic::Layout& layout) {
  return round_up(layout.stack_cells + layout.deferred_cells, kMostLanes);
}

}  // namespace

template <class T>
std::size_t Factor<T>::bytes_for(const symbolic::Analysis& analysis) {
  const symbolic::Layout& layout = analysis.layout(best_kernels<T>().lanes);
  const std::size_t cells = factor_cells(layout) + analysis.factor_program.pool_cells +
                            stack_cells(layout) + workspace_size(analysis, 1) +
                            2 * Offset{analysis.tree.size()};
  return cells * sizeof(T) + runner_scratch_bytes(analysis.factor_program.schedule) +
         layout.segments.size() * sizeof(PivotSummary<T>);
}

template <class T>
Factor<T>::Factor(std::shared_ptr<const symbolic::Analysis> analysis, int threads, Runner runner)
    : analysis_(std::move(analysis)),
      threads_(threads),
      runner_(runner),
      kernels_(best_kernels<T>()),
      layout_(analysis_->layout(kernels_.lanes, threads)),
      runner_scratch_(runner_scratch_bytes(analysis_->factor_program.schedule)),
      summaries_(layout_.segments.size()) {
  symbolic::require_memory("the factor", bytes_for(*analysis_));
  // A factorization writes every cell before it uses its value.
  cells_ = Buffer<T>(factor_cells(layout_), Contents::any);
  pool_ = Buffer<T>(analysis_->factor_program.pool_cells, Contents::any);
  std::fill_n(cells_.data() + layout_.cells, kMostLanes, 0);
}

template <class T>
void Factor<T>::copy_numbers(const Factor& other) {
  note_write();
  std::copy_n(other.cells_.data(), cells_.size(), cells_.data());
  losses_ = other.losses_;
  choices_ = other.choices_;
}

template <class T>
FactorContext<T> Factor<T>::context_for(const T* values, T shift, const PivotPolicy<T>& policy,
                                        const PivotSearch<T>* search) {
  return {.structure = analysis_->structure,
          .layout = layout_,
          .values = values,
          .shift = shift,
          .policy = policy,
          .cells = cells_.data(),
          .pool = pool_.data(),
          .stack = nullptr,
          .search = search};
}

// Calls run_step(context, step), where the context has the worker's stack.
template <class T>
template <class RunStep>
void Factor<T>::run_factor_steps(const FactorContext<T>& context,
                                 const std::function<void(double)>* progress,
                                 const RunStep& run_step) {
  note_write();
  const symbolic::FactorProgram& program = analysis_->factor_program;
  const int workers = workers_for(program.schedule, threads_);
  stacks_.ensure(workers * stack_cells(layout_));
  const auto run_task = [&](Index task, int worker) {
    if (program.steps[task].kind == FactorStep::Kind::join) return;
    FactorContext<T> own = context;
    own.stack = stacks_.data() + worker * stack_cells(layout_);
    run_step(own, program.steps[task]);
  };
  runner_({program.schedule, workers, runner_scratch_, run_task, progress});
}

template <class T>
Index Factor<T>::factorize(const T* values, T shift, const PivotPolicy<T>& policy,
                           const std::function<void(double)>* progress) {
  choices_.order.clear();
  std::atomic<Index> failure = kNoFailure;
  const auto run_step = [&](const FactorContext<T>& context, const FactorStep& step) {
    if (step.first_column >= failure) return;
    kernels_.run_factor_step(context, step);
    if (!step.finds_pivots()) return;
    const Index segment = layout_.clusters[step.cluster].segments + step.column_block;
    lower_to(failure, judge_pivots(segment, policy));
  };
  run_factor_steps(context_for(values, shift, policy, nullptr), progress, run_step);
  if (failure != kNoFailure) return failure;
  gather_losses();
  return kNone;
}

template <class T>
Index Factor<T>::factorize_with_pivoting(const T* values, T shift, const T* scales, T floor,
                                         const std::function<void(double)>* progress) {
  choices_.order.resize(size());
  choices_.couplings.resize(size());
  choices_.permutation.resize(size());
  std::atomic<Index> raised = 0;
  const PivotSearch<T> search{analysis_->solve_maps.unknowns.data(),
                              scales,
                              floor,
                              raised,
                              choices_.order.data(),
                              choices_.couplings.data(),
                              choices_.permutation.data()};
  run_factor_steps(context_for(values, shift, {}, &search), progress, kernels_.run_factor_step);
  return raised;
}

template <class T>
Index Factor<T>::judge_pivots(Index segment, const PivotPolicy<T>& policy) {
  const symbolic::Segment& cells = layout_.segments[segment];
  const T* const diagonal = cells_.data() + cells.start;
  const Index count = cells.pivots.size();
  const PivotSigns<T> signs = policy.signs.from(cells.pivots.begin);
  const PivotSummary<T> summary =
      kernels_.summarize_pivots(diagonal, diagonal + count, count, signs);
  summaries_[segment] = summary;
  if (summary.all_positive && summary.greatest_loss < policy.loss_limit) return kNoFailure;

  Index first = kNoFailure;
  for (Index j = 0; j < count; ++j)
    if (!is_sound(diagonal[j], signs.oriented(j, diagonal[count + j]), policy.loss_limit))
      first = std::min(first, analysis_->structure.pivots.items[cells.pivots.begin + j]);
  return first;
}

template <class T>
void Factor<T>::gather_losses() {
  losses_ = {};
  const auto& clusters = analysis_->structure.clusters;
  for (std::size_t index = 0; index < clusters.size(); ++index) {
    const Index first = layout_.clusters[index].segments;
    T trace = 0;
    for (Index segment = first; segment < first + clusters[index].segments(); ++segment) {
      const PivotSummary<T>& summary = summaries_[segment];
      trace += summary.trace;
      losses_.greatest_entry = std::max(losses_.greatest_entry, summary.greatest_entry);
      losses_.against_diagonal = std::max(losses_.against_diagonal, summary.greatest_loss);
      losses_.least_reciprocal = std::min(losses_.least_reciprocal, summary.least_reciprocal);
      losses_.against_trace =
          std::max(losses_.against_trace, double{trace} * summary.greatest_reciprocal);
    }
    if (const Index parent = clusters[index].parent; parent != kNone)
      summaries_[layout_.clusters[parent].segments].trace += trace;
  }
}

template <class T>
void Factor<T>::export_unit_lower(const Pattern& pattern, std::span<T> values) const {
  const symbolic::Structure& structure = analysis_->structure;
  const auto starts = pattern.starts();
  const auto indices = pattern.indices();
  symbolic::LocalRows rows(structure, layout_.lanes);
  const symbolic::ColumnBlocks& blocks = this->blocks();
  for (const symbolic::ColumnBlock& block : blocks.all()) {
    if (block.columns.begin == 0) rows.enter(block.node);
    for (const Index column : blocks.pivots(block)) {
      values[starts[column]] = 1;
      for (Index entry = starts[column] + 1; entry < starts[column + 1]; ++entry)
        values[entry] = cells_.data()[blocks.cell(block, rows[indices[entry]], rows[column])];
    }
  }
}

template class Factor<double>;
template class Factor<float>;

}  // namespace symplan::numeric
