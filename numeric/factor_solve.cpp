// Solves and products with a factor.
#include <algorithm>
#include <cmath>

#include "numeric/factor.hpp"

namespace symplan::numeric {
namespace {

using symbolic::kCacheLine;

// A pass over the factor for many columns takes about this share of solving them one by one.
constexpr double kSharedPassCost = 0.3;

// The areas, room to align them, and the runner's scratch.
template <class T>
std::size_t solve_cells(const symbolic::Analysis& analysis, std::size_t width) {
  const std::size_t bytes = kCacheLine + runner_scratch_bytes(analysis.solve_program.schedule);
  return analysis.solve_maps.places * width + symbolic::divide_up(bytes, sizeof(T));
}

}  // namespace

template <class T>
std::size_t Factor<T>::workspace_size(Offset columns) const {
  return solve_cells<T>(*analysis_, kernels_.solver_for(columns).width);
}

template <class T>
std::size_t Factor<T>::workspace_size(const symbolic::Analysis& analysis, Offset columns) {
  return solve_cells<T>(analysis, best_kernels<T>().solver_for(columns).width);
}

template <class T>
SolveOutcome Factor<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                              const char* reached) const {
  return run_sweeps(Sweep::whole, b, x, workspace, reached);
}

template <class T>
SolveOutcome Factor<T>::substitute(Sweep sweep, MatrixView<const T> b, MatrixView<T> x,
                                   std::span<T> workspace) const {
  if (choices_.empty()) return run_sweeps(sweep, b, x, workspace, nullptr);
  for (Offset c = 0; c < x.columns(); ++c) {
    if (b.data() != x.data()) std::ranges::copy(b.column(c), x.column(c).begin());
    if (sweep == Sweep::forward) reorder(false, x.column(c).data());
  }
  const SolveOutcome outcome = run_sweeps(sweep, x, x, workspace, nullptr);
  for (Offset c = 0; sweep == Sweep::backward && c < x.columns(); ++c)
    reorder(true, x.column(c).data());
  return outcome;
}

// The kernels number the rows of L as the plan does, and its columns as they are stored.
template <class T>
void Factor<T>::reorder(bool to_stored, T* x) const {
  if (choices_.empty()) return;
  const symbolic::ColumnBlocks& blocks = this->blocks();
  const symbolic::Local* order = choices_.order.data();
  for (const symbolic::ColumnBlock& block : blocks.all()) {
    T* const own = x + blocks.pivots(block).front();
    T old[symbolic::kLargestTile];
    std::copy_n(own, block.columns.size(), old);
    for (Index k = 0; k < block.columns.size(); ++k, ++order)
      own[to_stored ? k : *order] = old[to_stored ? *order : k];
  }
}

template <class T>
void Factor<T>::multiply_by_d(bool inverted, T* x) const {
  for_each_block_of_d(
      [&](Index k, T reciprocal) { x[k] = inverted ? x[k] * reciprocal : x[k] / reciprocal; },
      [&](Index k, TwoByTwo<T> inverse) {
        (inverted ? inverse : inverse.inverse()).multiply(x[k], x[k + 1]);
      });
}

template <class T>
void Factor<T>::multiply(bool transposed, T* x, std::span<T> workspace) const {
  if (transposed) reorder(false, x);
  kernels_.multiply(blocks(), cells_.data(), choices_.empty() ? nullptr : choices_.order.data(),
                    transposed, x, workspace.data());
  if (!transposed) reorder(true, x);
}

template <class T>
SolveOutcome Factor<T>::run_sweeps(Sweep sweep, MatrixView<const T> b, MatrixView<T> x,
                                   std::span<T> workspace, const char* reached) const {
  using Kind = SolveOutcome::Kind;
  const symbolic::Numbering numbering =
      sweep == Sweep::whole ? analysis_->by_unknowns() : analysis_->by_columns();
  const symbolic::SolveProgram& program = analysis_->solve_program;
  if (b.rows() == 0) return {};
  void* aligned = workspace.data();
  std::size_t room = workspace.size_bytes();
  T* const areas = static_cast<T*>(std::align(kCacheLine, 0, aligned, room));
  const auto runner_scratch =
      std::as_writable_bytes(workspace).last(runner_scratch_bytes(program.schedule));

  // A pass checks its own columns before it writes, but later passes would be too late.
  for (Offset column = kernels_.solvers.back().width; column < b.columns(); ++column)
    if (!kernels_.all_finite(&b(0, column), b.rows())) return {Kind::b_not_finite};

  SolveOutcome outcome;
  for (Offset first = 0, count = 0; first < b.columns(); first += count) {
    const SolveKernel<T>& kernel = kernels_.solver_for(b.columns() - first);
    count = std::min<Offset>(kernel.width, b.columns() - first);
    SolveSizes<T> sizes;
    const SolveContext<T> context{
        .structure = analysis_->structure,
        .maps = analysis_->solve_maps,
        .layout = layout_,
        .cells = cells_.data(),
        .sweep = sweep,
        .b = {&b(0, first), b.rows(), count, b.stride()},
        .x = {&x(0, first), x.rows(), count, x.stride()},
        .numbering = numbering,
        .areas = areas,
        .reached = reached,
        .sizes = sizes,
        .order = choices_.empty() ? nullptr : choices_.order.data(),
        .couplings = choices_.empty() ? nullptr : choices_.couplings.data()};
    const auto run_step = [&](Index task, int /*worker*/) {
      if (std::isfinite(sizes.b.load())) kernel.run_step(context, program.steps[task]);
    };
    const double scale = 1 + kSharedPassCost * (kernel.width - 1);
    runner_({program.schedule, workers_for(program.schedule, threads_, scale), runner_scratch,
             run_step});
    const double largest_b = sizes.b, largest_x = sizes.x;
    if (!std::isfinite(largest_b)) return {Kind::b_not_finite};
    if (!std::isfinite(largest_x)) return {Kind::x_not_finite};
    if (largest_b > 0)
      outcome.growth = std::max(outcome.growth, largest_x / largest_b * losses_.greatest_entry);
  }
  return outcome;
}

#define SYMPLAN_INSTANTIATE(T)                                                             \
  template std::size_t Factor<T>::workspace_size(Offset) const;                            \
  template std::size_t Factor<T>::workspace_size(const symbolic::Analysis&, Offset);       \
  template SolveOutcome Factor<T>::solve(MatrixView<const T>, MatrixView<T>, std::span<T>, \
                                         const char*) const;                               \
  template SolveOutcome Factor<T>::substitute(Sweep, MatrixView<const T>, MatrixView<T>,   \
                                              std::span<T>) const;                         \
  template void Factor<T>::reorder(bool, T*) const;                                        \
  template SolveOutcome Factor<T>::run_sweeps(Sweep, MatrixView<const T>, MatrixView<T>,   \
                                              std::span<T>, const char*) const;            \
  template void Factor<T>::multiply_by_d(bool, T*) const;                                  \
  template void Factor<T>::multiply(bool, T*, std::span<T>) const;

SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan::numeric
