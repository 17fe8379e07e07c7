#include "numeric/dense/factor.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace symplan::numeric {

using symbolic::count_of;
using symbolic::DenseStrip;
using symbolic::FactorStep;

template <class T>
DenseFactor<T>::DenseFactor(const symbolic::DensePlan& plan, const SingularityTest<T>& test,
                            Runner runner)
    : kernels_(best_dense_kernels<T>()),
      sparse_kernels_(best_kernels<T>()),
      update_kernels_(best_update_kernels<T>()),
      test_(test),
      runner_(runner),
      padded_size_(symbolic::round_up(plan.size, symbolic::kMostLanes)),
      numbers_((2 + kVectorsPerPass) * padded_size_ + plan.cells),
      front_{plan, numbers_.data(), numbers_.data() + padded_size_,
             numbers_.data() + (2 + kVectorsPerPass) * padded_size_},
      vectors_(numbers_.span().subspan(2 * padded_size_, kVectorsPerPass * padded_size_)),
      runner_scratch_(runner_scratch_bytes(plan.program.schedule)) {
  // Whole vectors of these are inverted.
  std::fill_n(front_.reciprocals, padded_size_, 1);
}

template <class T>
Status DenseFactor<T>::factorize(const Lower<const T>& a, int threads) {
  if (front_.plan.strips.size() == 1)
    kernels_.run_step(front_, a, {.kind = FactorStep::Kind::eliminate, .assembles = true});
  else
    factor_tiles(a, threads);
  return judge(test_, 1);
}

// Strips find their pivots in order, so nothing that is left can find an earlier failure.
template <class T>
void DenseFactor<T>::factor_tiles(const Lower<const T>& a, int threads) {
  const symbolic::Program<FactorStep>& program = front_.plan.program;
  std::atomic<bool> has_failed = false;
  const auto run_step = [&](Index task, int /*worker*/) {
    const FactorStep& step = program.steps[task];
    if (step.kind == FactorStep::Kind::join || has_failed) return;
    kernels_.run_step(front_, a, step);
    if (!step.finds_pivots()) return;
    const Range pivots = front_.plan.strips[step.column_block].columns;
    if (!summarize(pivots).all_positive) has_failed = true;
  };
  runner_({program.schedule, workers_for(program.schedule, threads), runner_scratch_, run_step});
}

template <class T>
void DenseFactor<T>::load(const Lower<const T>& factor) {
  std::fill_n(front_.diagonal, padded_size_, 0);
  for (Index strip = 0; strip < count_of(front_.plan.strips); ++strip)
    kernels_.load_strip(front_, factor, strip);
}

template <class T>
void DenseFactor<T>::store(const Lower<T>& factor, int threads) const {
  const Index strips = count_of(front_.plan.strips);
  if (strips == 1) return kernels_.store_strip(front_, factor, 0);
  symbolic::for_each_index(strips, workers_for(front_.plan.program.schedule, threads),
                           [&](Index strip) { kernels_.store_strip(front_, factor, strip); });
}

template <class T>
Status DenseFactor<T>::change(Change change, MatrixView<const T> w, DenseHistory<T>& history) {
  if (const Status invalid = first_unsound_pivot(); !invalid) return invalid;
  const std::optional<double> share = rotate(change, w);
  Status cancelled;
  for (Index j = size() - 1; j >= 0; --j) {
    T square = 0;
    for (Offset k = 0; k < w.columns(); ++k) square += w(j, k) * w(j, k);
    T& entry = front_.diagonal[j];
    const T changed = entry + static_cast<T>(change) * square;
    entry = std::max({entry, changed, history.greatest[j]});
    if (change == Change::downdate && square > 0 && test_.is_cancelled(changed, entry))
      cancelled = {StatusCode::breakdown, j, j};
  }
  if (!share) return overflow_fault(change, w);
  const Offset vectors = history.vectors + w.columns();
  if (const Status status = judge(test_.after(vectors), *share); !status) return status;
  if (!cancelled) return cancelled;
  history.vectors = vectors;
  std::copy_n(front_.diagonal, size(), history.greatest.begin());
  return {};
}

// Returns a factor by which A is at least multiplied, or nothing if w^T A^-1 w overflows.
template <class T>
std::optional<double> DenseFactor<T>::rotate(Change change, MatrixView<const T> w) {
  const Index height = symbolic::round_up(size(), kernels_.lanes);
  double share = 1;
  for (Offset first = 0; first < w.columns(); first += kVectorsPerPass) {
    const std::size_t count = std::min<Offset>(kVectorsPerPass, w.columns() - first);
    std::array<Carried<T>, kVectorsPerPass> carried;
    std::array<Carried<T>*, kVectorsPerPass> present;
    for (std::size_t k = 0; k < count; ++k) {
      T* const rows = &vectors_[k * padded_size_];
      std::fill(std::copy_n(&w(0, first + k), size(), rows), rows + height, 0);
      present[k] = &(carried[k] = {rows, static_cast<T>(change)});
    }
    for (const DenseStrip& strip : front_.plan.strips)
      update_kernels_.rotate_panel(
          {front_.cells + strip.start, front_.reciprocals + strip.columns.begin, strip.columns,
           height, strip.columns.begin, nullptr},
          {present.data(), count});
    for (std::size_t k = 0; k < count; ++k) {
      if (!std::isfinite(carried[k].t)) return std::nullopt;
      if (change == Change::downdate) share *= -carried[k].t;
    }
  }
  return share;
}

// An infinite t leaves the pivots as they were, so they may not show it. Then the row named is the
// one where W is largest beside A.
template <class T>
Status DenseFactor<T>::overflow_fault(Change change, MatrixView<const T> w) const {
  if (const Status status = first_unsound_pivot(); !status) return status;
  Index row = 0;
  T largest = 0;
  for (Offset k = 0; k < w.columns(); ++k)
    for (Index j = 0; j < size(); ++j) {
      const T weight = std::abs(w(j, k)) / std::sqrt(front_.diagonal[j]);
      if (weight > largest) row = j;
      largest = std::max(largest, weight);
    }
  return {change == Change::update ? StatusCode::singular : StatusCode::not_positive_definite, row,
          row};
}

template <class T>
PivotSummary<T> DenseFactor<T>::summarize(Range pivots) const {
  return sparse_kernels_.summarize_pivots(front_.diagonal + pivots.begin,
                                          front_.reciprocals + pivots.begin, pivots.size(), {});
}

template <class T>
Status DenseFactor<T>::first_unsound_pivot() const {
  for (Index j = 0; j < size(); ++j)
    if (!is_sound(front_.diagonal[j], front_.reciprocals[j], test_.loss_limit()))
      return {pivot_fault(front_.diagonal[j], front_.reciprocals[j]), j, j};
  return {};
}

template <class T>
Status DenseFactor<T>::judge(const SingularityTest<T>& test, double share) {
  const PivotSummary<T> summary = summarize({0, size()});
  if (!(summary.all_positive && summary.greatest_loss < test.loss_limit()))
    return first_unsound_pivot();
  const PivotLosses<T> losses{summary.greatest_loss, summary.greatest_entry,
                              double{summary.trace} * summary.greatest_reciprocal};
  const bool in_doubt =
      test.doubts(losses, size()) || test.doubts_change(summary.greatest_loss, share, size());
  return in_doubt ? test_singularity(test) : Status();
}

template <class T>
Status DenseFactor<T>::test_singularity(const SingularityTest<T>& test) {
  return test.margin(*this, vectors_) > 1 ? Status() : test.singular(*this);
}

template <class T>
bool DenseFactor<T>::solve_column(const T* b, T* x, std::span<T> /*workspace*/) const {
  const int lanes = kernels_.lanes;
  // Calls visit(l_ij, j) for the strip's share of row i.
  const auto along_row = [&](const DenseStrip& strip, Index i, auto visit) {
    const Range columns = strip.columns;
    const T* cell = front_.cells + strip.start +
                    Offset{i - i % lanes - columns.begin} * columns.size() + i % lanes;
    for (Index j = columns.begin; j < std::min(i, columns.end); ++j, cell += lanes) visit(*cell, j);
  };
  const std::vector<DenseStrip>& strips = front_.plan.strips;
  std::copy_n(b, size(), x);
  for (const DenseStrip& strip : strips)
    for (Index i = strip.columns.begin; i < size(); ++i) {
      T rest = x[i];
      along_row(strip, i, [&](T entry, Index j) { rest -= entry * x[j]; });
      x[i] = rest;
    }
  for (Index j = 0; j < size(); ++j) x[j] *= front_.reciprocals[j];
  for (auto strip = strips.rbegin(); strip != strips.rend(); ++strip)
    for (Index i = size() - 1; i > strip->columns.begin; --i)
      along_row(*strip, i, [x, known = x[i]](T entry, Index j) { x[j] -= entry * known; });
  return sparse_kernels_.all_finite(x, size());
}

template class DenseFactor<double>;
template class DenseFactor<float>;

}  // namespace symplan::numeric
