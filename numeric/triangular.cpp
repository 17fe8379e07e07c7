#include "numeric/triangular.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace symplan::numeric {

using symbolic::kNone;
using symbolic::Source;

template <class T>
TriangleValues<T>::TriangleValues(const symbolic::TriangularAnalysis& analysis)
    : analysis_(analysis), table_(analysis.pattern.entries() + 1 + analysis.pattern.rows()) {}

template <class T>
Index TriangleValues<T>::assign(std::span<const T> values) {
  T* const table = table_.data();
  std::copy(values.begin(), values.end(), table);
  for (const auto [first, again] : analysis_.roles.repeats) table[first] += table[again];

  const symbolic::StepOrder order = analysis_.triangle.order;
  T* const reciprocals = table + analysis_.triangle.zero + 1;
  if (analysis_.options.unit_diagonal) {
    std::fill_n(reciprocals, order.size, 1);
    return kNone;
  }
  for (Index step = 0; step < order.size; ++step) {
    const T reciprocal = reciprocals[step] = 1 / table[analysis_.roles.diagonals[step]];
    if (reciprocal == 0 || !std::isfinite(reciprocal)) return order(step);
  }
  return kNone;
}

template <class T>
void TriangleValues<T>::assign(const TriangleValues& other) {
  std::ranges::copy(other.table_.span(), table_.data());
}

template <class T>
void TriangleValues<T>::solve_by_columns(std::span<const Index> reach, T* dense, T* x) const {
  const symbolic::Dependents& dependents = analysis_.dependents();
  const Offset* const starts = dependents.rows.starts.data();
  const Index* const rows = dependents.rows.items.data();
  const Source* const sources = dependents.sources.data();
  const T* const table = table_.data();
  const T* const reciprocals = table + analysis_.triangle.zero + 1;
  const symbolic::StepOrder order = analysis_.triangle.order;
  const symbolic::StepOrder places{symbolic::count_of(reach), order.is_reversed};

  for (Index step = 0; step < places.size; ++step) {
    const Index column = reach[places(step)];
    const T known = x[places(step)] = std::exchange(dense[column], 0) * reciprocals[order(column)];
    for (Offset at = starts[column]; at < starts[column + 1]; ++at)
      dense[rows[at]] -= table[sources[at]] * known;
  }
}

template <class T>
Substituter<T>::Substituter(const symbolic::Substitution& plan, int threads, Runner runner)
    : plan_(plan),
      threads_(threads),
      runner_(runner),
      kernels_(best_kernels<T>()),
      cells_(plan.sources.size()) {}

template <class T>
bool Substituter<T>::load(const TriangleValues<T>& values) {
  const T* const table = values.data();
  std::ranges::transform(plan_.sources, cells_.data(),
                         [&](Source source) { return table[source]; });
  return kernels_.all_finite(cells_.data(), std::ssize(plan_.sources));
}

template <class T>
bool Substituter<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  // A task's cells are still in cache for the next column.
  std::atomic<bool> finite = true;
  const auto run_task = [&](Index task, int /*worker*/) {
    for (Offset column = 0; column < b.columns(); ++column)
      if (!kernels_.substitute(plan_, task, cells_.data(), b.column(column).data(),
                               x.column(column).data()))
        finite = false;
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
  for (Offset column = 0; plan_.is_cached() && column < x.columns(); ++column)
    if (!kernels_.all_finite(x.column(column).data(), x.rows())) return false;
  return finite;
}

template class TriangleValues<double>;
template class TriangleValues<float>;
template class Substituter<double>;
template class Substituter<float>;

}  // namespace symplan::numeric
