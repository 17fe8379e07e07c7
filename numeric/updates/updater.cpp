#include "numeric/updates/updater.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace symplan::numeric {

using symbolic::ColumnBlock;

template <class T>
Updater<T>::Updater(Factor<T>& factor)
    : factor_(factor),
      cells_(factor.cells().data()),
      kernels_(best_update_kernels<T>()),
      blocks_(factor.blocks()),
      pattern_(factor.analysis()),
      journal_(blocks_, factor.layout()),
      probes_(factor.size()),
      test_workspace_(factor.test_workspace_size()) {
  const Offset height = symbolic::round_up(blocks_.tallest(), symbolic::kMostLanes);
  rows_.ensure(2 * kVectorsPerPass * height);
  for (int k = 0; k < kVectorsPerPass; ++k) {
    walkers_[k].w = rows_.data() + 2 * k * height;
    walkers_[k].spare = walkers_[k].w + height;
  }
}

template <class T>
Status Updater<T>::apply(Change change, const SingularityTest<T>& fresh_test,
                         ChangeHistory<T>& history) {
  collect_terms();
  if (const Status fill = find_fill(); !fill) return fill;
  factor_.note_write();
  if (history.removed.empty()) begin_history(history);
  double slack = history.slack * change_diagonal(change, history.removed);

  const bool is_journaled = !cannot_fail(change, fresh_test);
  const Effect effect = rotate(change, is_journaled ? &journal_ : nullptr, history.negligible);
  if (is_journaled) {
    const SingularityTest<T> test = fresh_test.after(history.vectors + effect.vectors);
    slack = std::max(slack * effect.share, slack / (1 + slack * effect.rise * test.noise()));
    const Status status = judge(change, test, effect, history.removed, slack);
    if (!status) journal_.undo(cells_);
    journal_.clear();
    if (!status) {
      restore_diagonal(history.removed);
      probes_.drop();
      return status;
    }
  } else if (!effect.is_finite) {
    history.is_lost = true;
    return overflow_fault(change);
  }
  history.vectors += effect.vectors;
  history.slack = slack;
  for (const Term& term : terms_) factor_.note_entry(cells_[term.diagonal]);
  return {};
}

template <class T>
void Updater<T>::begin_history(ChangeHistory<T>& history) {
  constexpr T kEpsilon = std::numeric_limits<T>::epsilon();
  T least = std::numeric_limits<T>::max();
  factor_.for_each_pivot([&](Index, T entry, T) { least = std::min(least, entry); });
  history.negligible = kEpsilon * kEpsilon * least;
  history.removed.resize(factor_.size());
  probes_.drop();
}

// An update only raises pivots, so the old ones bound how small the new ones are beside their a_jj.
template <class T>
bool Updater<T>::cannot_fail(Change change, const SingularityTest<T>& test) const {
  const double small = test.small_share(factor_.size());
  return change == Change::update && std::ranges::all_of(terms_, [&](const Term& term) {
           return cells_[term.diagonal] * cells_[term.reciprocal] * small < 1;
         });
}

// Sorts the entries, sums repeats, drops zeros and finds their pivots.
template <class T>
void Updater<T>::collect_terms() {
  const auto place = [](const Entry& entry) { return Offset{entry.vector} << 32 | entry.row; };
  std::ranges::sort(entries_, {}, place);
  terms_.clear();
  terms_.reserve(entries_.size());
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const Entry& first = *entry;
    T sum = 0;
    for (; entry != entries_.end() && place(*entry) == place(first); ++entry) sum += entry->value;
    if (sum == 0) continue;
    const auto [index, local_row] = blocks_.place_of(first.row);
    const ColumnBlock& block = blocks_[index];
    const Index j = local_row - block.columns.begin;
    terms_.push_back({first.vector, first.row, sum, block.diagonal + j, block.reciprocals + j});
  }
}

// The rows of a column of L form a clique, so it is enough that the first column holds all rows.
template <class T>
inline Status Updater<T>::find_fill() const {
  const Term* first = nullptr;
  for (const Term& term : terms_) {
    if (first == nullptr || first->vector != term.vector)
      first = &term;
    else if (!pattern_.has(term.row, first->row))
      return fault(StatusCode::needs_fill, term.row, first->row);
  }
  return {};
}

// A - w w^T is at least |t| A, for the t that reaches the root.
template <class T>
inline auto Updater<T>::rotate(Change change, Journal<T>* journal, T negligible) -> Effect {
  Effect effect;
  for (auto term = terms_.begin(); term != terms_.end();) {
    std::size_t count = 0;
    for (; count < walkers_.size() && term != terms_.end(); ++count) {
      const auto first = term;
      while (term != terms_.end() && term->vector == first->vector) ++term;
      start(walkers_[count], {first, term}, change);
    }
    const std::span<Walker<T>> walkers(walkers_.data(), count);
    kernels_.climb({blocks_, cells_, journal, probes_.border(), negligible}, walkers);
    for (const Walker<T>& walker : walkers) {
      ++effect.vectors;
      if (!std::isfinite(walker.t)) effect.is_finite = false;
      if (change == Change::update) continue;
      effect.share *= -walker.t;
      effect.rise += probes_.rise(walker);
    }
  }
  return effect;
}

template <class T>
void Updater<T>::start(Walker<T>& walker, std::span<const Term> vector, Change change) const {
  walker.t = static_cast<T>(change);
  walker.border = {};
  walker.block = blocks_.place_of(vector.front().row).block;
  for (const Term& term : vector)
    walker.w[blocks_.local_row(blocks_[walker.block], term.row)] = term.value;
}

// Returns a lower bound on any a_jj over its new value.
template <class T>
inline double Updater<T>::change_diagonal(Change change, symbolic::Array<T>& removed) {
  double least_ratio = 1;
  for (Term& term : terms_) {
    T& entry = cells_[term.diagonal];
    term.old_entry = entry;
    term.old_removed = removed[term.row];
    const T rest = term.old_removed - static_cast<T>(change) * term.value * term.value;
    removed[term.row] = std::max<T>(rest, 0);
    if (rest >= 0) continue;
    entry -= rest;
    probes_.note_entry(term.row, entry);
    least_ratio *= term.old_entry / entry;
  }
  return least_ratio;
}

template <class T>
void Updater<T>::restore_diagonal(symbolic::Array<T>& removed) {
  for (auto term = terms_.rbegin(); term != terms_.rend(); ++term) {
    cells_[term->diagonal] = term->old_entry;
    removed[term->row] = term->old_removed;
  }
}

template <class T>
inline Status Updater<T>::judge(Change change, const SingularityTest<T>& test, const Effect& effect,
                                const symbolic::Array<T>& removed, double& slack) {
  T greatest_loss = 0;
  Status status = judge_pivots(test, greatest_loss);
  if (status && !effect.is_finite) status = overflow_fault(change);
  if (status && change == Change::downdate) status = find_cancellation(test, removed);
  if (!status || slack > 1 || !test.doubts_change(greatest_loss, effect.share, factor_.size()))
    return status;
  // The estimate may be too high, so only half of its digits are relied on.
  slack = std::sqrt(test.margin(factor_, test_workspace_.span()));
  if (!(slack > 1)) return test.singular(factor_);
  probes_.note_test(factor_, test_workspace_.span());
  return {};
}

// A bad pivot spoils only its ancestors, so the first bad one is the cause.
template <class T>
Status Updater<T>::judge_pivots(const SingularityTest<T>& test, T& greatest_loss) const {
  Status status;
  Index first = factor_.size();
  T greatest = 0;
  for (const Index index : journal_.touched()) {
    const ColumnBlock& block = blocks_[index];
    for (Index j = 0; j < block.columns.size(); ++j) {
      const T entry = cells_[block.diagonal + j], reciprocal = cells_[block.reciprocals + j];
      greatest = std::max(greatest, entry * reciprocal);
      if (is_sound(entry, reciprocal, test.loss_limit()) || blocks_.pivots(block)[j] > first)
        continue;
      first = blocks_.pivots(block)[j];
      status = fault(pivot_fault(entry, reciprocal), first, first);
    }
  }
  greatest_loss = greatest;
  return status;
}

template <class T>
Status Updater<T>::find_cancellation(const SingularityTest<T>& test,
                                     const symbolic::Array<T>& removed) const {
  for (const Term& term : terms_)
    if (test.is_cancelled(term.old_entry - removed[term.row], term.old_entry))
      return fault(StatusCode::breakdown, term.row, term.row);
  return {};
}

// An infinite t leaves the pivots as they were, so they cannot show it. The row named is the one
// where W is largest beside A.
template <class T>
Status Updater<T>::overflow_fault(Change change) const {
  const Index row = std::ranges::max(terms_, {}, [](const Term& term) {
                      return std::abs(term.value) / std::sqrt(term.old_entry);
                    }).row;
  return fault(change == Change::update ? StatusCode::singular : StatusCode::not_positive_definite,
               row, row);
}

template <class T>
Status Updater<T>::fault(StatusCode code, Index row, Index column) const {
  const auto& unknowns = factor_.analysis().tree.permutation;
  return {code, unknowns[row], unknowns[column]};
}

template class Updater<double>;
template class Updater<float>;

}  // namespace symplan::numeric
