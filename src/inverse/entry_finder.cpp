#include "src/inverse/entry_finder.hpp"

#include "src/checks.hpp"

namespace symplan::inverse {
namespace {

using numeric::Factor;
using symbolic::inverse_cell;
using symbolic::kNone;

[[noreturn]] void throw_infinite_inverse() {
  throw NotFinite("the inverse is not finite: it overflows");
}

}  // namespace

template <class T>
EntryFinder<T>::EntryFinder(const Factor<T>& factor)
    : kernels_(numeric::best_inverse_kernels<T>()),
      analysis_(factor.shared_analysis()),
      columns_(symbolic::inverse_of(factor.permutation())) {
  if (!fits(factor)) throw Error("the factor was made for another instruction set");
}

template <class T>
bool EntryFinder<T>::fits(const Factor<T>& factor) const {
  return factor.shared_analysis() == analysis_ && factor.layout().lanes == kernels_.lanes;
}

template <class T>
const T* EntryFinder<T>::cells(const Factor<T>& factor) {
  if (inverted_ == factor.revision()) return cells_;
  inverted_ = {};
  if (!inverse_) inverse_.emplace(factor, kernels_);
  if (!inverse_->compute(factor)) throw_infinite_inverse();
  cells_ = cancellation_.fails(factor, inverse_->cells()) ? nullptr : inverse_->cells();
  inverted_ = factor.revision();
  return cells_;
}

template <class T>
void EntryFinder<T>::diagonal(const Factor<T>& factor, std::span<T> values) {
  const T* const z = cells(factor);
  if (z == nullptr)
    return find(factor, values.data(), [&](auto want) {
      for (Index i = 0; i < factor.size(); ++i) want(i, i, i);
    });
  if (diagonal_cells_.empty()) {
    const symbolic::ColumnBlocks& blocks = factor.blocks();
    diagonal_cells_.reserve(columns_.size());
    for (const Index j : columns_) diagonal_cells_.push_back(inverse_cell(blocks, j, j));
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = z[diagonal_cells_[i]];
}

template <class T>
void EntryFinder<T>::on_pattern(const Factor<T>& factor, std::span<T> values) {
  const T* const z = cells(factor);
  if (z == nullptr)
    return find(factor, values.data(), [&](auto want) { analysis_->pattern.for_each_entry(want); });
  if (pattern_cells_.empty()) {
    const symbolic::ColumnBlocks& blocks = factor.blocks();
    Array<Offset> cells(values.size());
    pattern_outside_.clear();
    analysis_->pattern.for_each_entry([&](Index row, Index column, Index entry) {
      const Offset cell = inverse_cell(blocks, columns_[row], columns_[column]);
      if (cell == kNone)
        pattern_outside_.push_back({columns_[row], columns_[column], entry});
      else
        cells[entry] = cell;
    });
    pattern_cells_ = std::move(cells);
  }
  for (std::size_t p = 0; p < values.size(); ++p) values[p] = z[pattern_cells_[p]];
  solve_for(factor, pattern_outside_, values.data());
}

template <class T>
void EntryFinder<T>::find_wanted(const Factor<T>& factor, T* results) {
  // The entries that have a cell go first.
  const symbolic::ColumnBlocks& blocks = factor.blocks();
  wanted_cells_.clear();
  for (WantedEntry& entry : wanted_) {
    const Offset cell = inverse_cell(blocks, entry.row, entry.column);
    if (cell == kNone) continue;
    std::swap(entry, wanted_[wanted_cells_.size()]);
    wanted_cells_.push_back(cell);
  }
  const std::span<WantedEntry> stored = std::span(wanted_).first(wanted_cells_.size());

  const double whole = symbolic::kInversionCost * analysis_->factor_program.schedule.work;
  const bool solves_are_cheaper =
      stored.empty() || (inverted_ != factor.revision() && paths(factor).cost(stored) < whole);
  const T* const z = solves_are_cheaper ? nullptr : cells(factor);
  if (z == nullptr) return solve_for(factor, wanted_, results);
  for (std::size_t k = 0; k < stored.size(); ++k) results[stored[k].result] = z[wanted_cells_[k]];
  solve_for(factor, std::span(wanted_).subspan(stored.size()), results);
}

template <class T>
void EntryFinder<T>::solve_for(const Factor<T>& factor, std::span<WantedEntry> entries,
                               T* results) {
  if (!entries.empty() && !paths(factor).solve(factor, entries, results)) throw_infinite_inverse();
}

template <class T>
numeric::PathSolver<T>& EntryFinder<T>::paths(const Factor<T>& factor) {
  return paths_ ? *paths_ : paths_.emplace(factor, kernels_);
}

template class EntryFinder<double>;
template class EntryFinder<float>;

}  // namespace symplan::inverse
