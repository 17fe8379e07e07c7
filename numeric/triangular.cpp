#include "numeric/triangular.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "symbolic/triangular/cells.hpp"

namespace symplan::numeric {

template <class T>
Substituter<T>::Substituter(const symbolic::Substitution& plan, const symbolic::SortedRows& rows,
                            int threads, Runner runner)
    : plan_(plan),
      rows_(rows),
      threads_(threads),
      runner_(runner),
      kernels_(best_kernels<T>()),
      cells_(plan.cells, Contents::any) {}

template <class T>
Index Substituter<T>::load(const T* values, Diagonal diagonal) {
  T* const cells = cells_.data();
  Index first_fault = rows_.size();
  const auto load_from = [&](auto source_of) {
    const auto load_diagonal = [&, diagonal](Index step, Offset place, Offset cell) {
      const Offset source = source_of(place);
      T value = diagonal == Diagonal::unread ? 1 : source == symbolic::kNone ? 0 : values[source];
      if (diagonal == Diagonal::entries) {
        value = 1 / value;
        if (value == 0 || !std::isfinite(value)) [[unlikely]]
          first_fault = std::min(first_fault, step);
      }
      cells[cell] = value;
    };
    symbolic::for_each_cell(
        plan_, rows_, [=](Offset place, Offset cell) { cells[cell] = values[source_of(place)]; },
        load_diagonal,
        [=](symbolic::Extent block) { std::fill(cells + block.begin, cells + block.end, 0); });
  };
  if (rows_.sources().empty())
    load_from([](Offset place) { return place; });
  else
    load_from([sources = rows_.sources().data()](Offset place) { return sources[place]; });
  return first_fault == rows_.size() ? symbolic::kNone : plan_.order(first_fault);
}

template <class T>
void Substituter<T>::load(const Substituter& other) {
  std::ranges::copy(other.cells_.span(), cells_.data());
}

template <class T>
void Substituter<T>::unload(std::span<const Index> positions, T* values) const {
  const auto copy = [=, cells = cells_.data()](Offset place, Offset cell) {
    values[positions[place]] = cells[cell];
  };
  symbolic::for_each_cell(
      plan_, rows_, copy, [=](Index /*step*/, Offset place, Offset cell) { copy(place, cell); },
      [](symbolic::Extent /*block*/) {});
}

// The kernel checks x as it goes only if the plan is not cached. Else a second pass is faster.
template <class T>
bool Substituter<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  const bool seems_finite = run_tasks(b, x);
  for (Offset column = 0; plan_.is_cached() && column < x.columns(); ++column)
    if (!kernels_.all_finite(x.column(column).data(), x.rows())) return false;
  return seems_finite;
}

template <class T>
bool Substituter<T>::run_tasks(MatrixView<const T> b, MatrixView<T> x) const {
  // A task's cells are still in cache for the next column.
  std::atomic<bool> finite = true;
  const auto run_task = [&](Index task, int /*worker*/) {
    for (Offset column = 0; column < b.columns(); ++column)
      if (!kernels_.substitute(plan_, task, cells_.data(), b.column(column).data(),
                               x.column(column).data()))
        finite.store(false, std::memory_order_relaxed);
  };
  const Schedule& schedule = plan_.schedule;
  if (schedule.size() == 1) {
    run_task(0, 0);
  } else {
    runner_scratch_.lend(runner_scratch_bytes(schedule), [&](std::span<std::byte> scratch) {
      runner_({schedule, workers_for(schedule, threads_, static_cast<double>(b.columns())), scratch,
               run_task});
    });
  }
  return finite;
}

template class Substituter<double>;
template class Substituter<float>;

}  // namespace symplan::numeric
