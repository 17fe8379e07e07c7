#include "src/cuda/factors.hpp"
#include "src/first_fault.hpp"

#include <cmath>
#include <string>

#include "src/factor/pivot_rules.hpp"

namespace symplan::cuda {
namespace {

const CholeskyOptions& checked(const CholeskyOptions& options) {
  check_threads(options.threads);
  if (options.precision != Precision::full) throw Error("the GPU needs Precision::full");
  return options;
}

template <class T>
PivotRules rules_of(const LdltOptions& options, Index size) {
  if (options.pivoting != Pivoting::none)
    throw Error("the GPU needs Pivoting::none, and so a quasi-definite matrix");
  return checked_rules<T>(options, size);
}

}  // namespace

Index checked_count(std::int64_t count) {
  constexpr std::int64_t kMost = 1 << 24;
  if (count < 0 || count > kMost)
    throw Error("count is " + std::to_string(count) + ", but must be from 0 to " +
                std::to_string(kMost));
  return static_cast<Index>(count);
}

template <class T>
Factors<T>::Factors(const CholeskyPlan& plan, std::int64_t count, const CholeskyOptions& options,
                    Stream stream, std::optional<PivotRules> rules)
    : plan_(plan),
      rules_(std::move(rules)),
      progress_(checked(options).progress),
      singularity_(options.singular_threshold),
      queue_(stream),
      factor_(queue_, *plan.analysis(), checked_count(count), rules_),
      judge_(plan_, rules_, singularity_, queue_, factor_, checked_count(count)),
      b_sizes_(factor_.pass_width()),
      x_sizes_(factor_.pass_width()),
      statuses_(count) {}

template <class T>
Factors<T>::Factors(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options,
                    Stream stream)
    : Factors(plan, count,
              {options.threads, options.singular_threshold, options.progress, options.precision},
              stream, rules_of<T>(options, plan.size())) {}

template <class T>
typename Factors<T>::Lock Factors<T>::enter() {
  queue_.require_current();
  return Lock(mutex_);
}

template <class T>
void Factors<T>::require_factorized() const {
  if (!is_factorized_) throw Error("there is no factor: factorize has not succeeded");
}

template <class T>
Index Factors<T>::factored(std::int64_t system) const {
  if (system < 0 || system >= count())
    throw Error("system " + std::to_string(system) + " is out of range: there are " +
                std::to_string(count()) + ", counted from 0");
  require_factorized();
  if (const Status status = statuses_[system]; !status)
    throw Error("there is no factor: " + status.message());
  return static_cast<Index>(system);
}

template <class T>
std::int64_t Factors<T>::factorize(Operand<const T> values, std::span<Status> statuses, T shift) {
  const Lock lock(mutex_);
  // Whatever goes wrong, the previous matrix's factor must not pass for this one's.
  is_factorized_ = false;
  queue_.require_current();
  check_values(values, plan_.pattern(), count());
  check_size("statuses", std::ssize(statuses), count());
  if (!std::isfinite(shift)) throw Error("the shift is not finite");

  const MatrixView<const T> on_device = values_.bring(queue_, values, "the values");
  factor_.factorize(on_device, shift);
  std::int64_t failures = 0;
  for (Index system = 0; system < count(); ++system) {
    statuses[system] = statuses_[system] = judge_.verdict(system, columns_of(on_device, system, 1));
    failures += statuses[system] ? 0 : 1;
  }
  if (progress_) progress_(1);
  is_factorized_ = true;
  return failures;
}

template <class T>
Status Factors<T>::factorize(const SparseMatrix<T>& matrix, T shift) {
  const Lock lock(mutex_);
  is_factorized_ = false;
  Status status;
  factorize(subset_.on(plan_.pattern(), plan_.analysis()->triangle, matrix), {&status, 1}, shift);
  return status;
}

template <class T>
void Factors<T>::check_solution(Index system, Index column) {
  judge_.check_solution(system, b_sizes_.largest(column), x_sizes_.largest(column));
}

template <class T>
void Factors<T>::solve_all(Operand<const T> b, Operand<T> x) {
  const Lock lock = enter();
  factored(0);
  check_right_hand_sides<T>(b.addresses(), x.addresses(), plan_.size());
  const MatrixView<const T> all_b = b_.bring(queue_, b, "b");
  const MatrixView<T> all_x = x_.room_for(queue_, x, "x");
  const std::int64_t width = factor_.pass_width();
  // A pass checks its own columns before it writes, but later passes would be too late.
  if (all_b.columns() > width) {
    b_sizes_.measure_all(queue_, all_b);
    queue_.wait();
    if (std::isinf(b_sizes_.largest())) check_finite(queue_, all_b);
  }
  for (std::int64_t first = 0; first < all_b.columns(); first += width) {
    const auto columns = static_cast<Index>(std::min(width, all_b.columns() - first));
    const MatrixView<const T> own_b = columns_of(all_b, first, columns);
    const MatrixView<T> own_x = columns_of(all_x, first, columns);
    b_sizes_.measure_columns(queue_, own_b);
    queue_.wait();
    for (Index column = 0; column < columns; ++column)
      if (std::isinf(b_sizes_.largest(column))) check_finite(queue_, all_b);
    factor_.solve({own_b, own_x, columns, 0, 0});
    x_sizes_.measure_columns(queue_, own_x);
    queue_.wait();
    for (Index column = 0; column < columns; ++column) check_solution(0, column);
  }
  deliver(queue_, all_x, x);
}

template <class T>
void Factors<T>::solve_each(Operand<const T> b, Operand<T> x) {
  const Lock lock = enter();
  require_factorized();
  check_size("columns in b", b.addresses().columns(), count());
  check_right_hand_sides<T>(b.addresses(), x.addresses(), plan_.size());
  if (count() == 0) return;
  const MatrixView<const T> all_b = b_.bring(queue_, b, "b");
  const MatrixView<T> all_x = x_.room_for(queue_, x, "x");

  FirstFault fault;
  const auto has_finite_b = [&](Index system) { return !std::isinf(b_sizes_.largest(system)); };
  b_sizes_.measure_columns(queue_, all_b);
  queue_.wait();
  for (Index system = 0; system < count(); ++system)
    if (statuses_[system] && !has_finite_b(system)) {
      fault.attempt(system, [&] { check_finite(queue_, columns_of(all_b, system, 1)); });
      break;
    }

  factor_.solve({all_b, all_x, count(), 0, 1});
  x_sizes_.measure_columns(queue_, all_x);
  queue_.wait();
  constexpr int kNotANumberByte = 0xFF;
  for (Index system = 0; system < count(); ++system)
    if (!statuses_[system] || !has_finite_b(system) ||
        !fault.attempt(system, [&] { check_solution(system, system); }))
      queue_.fill(all_x.column(system).data(), kNotANumberByte, all_x.rows() * sizeof(T));
  queue_.wait();
  deliver(queue_, all_x, x);
  fault.throw_if_any();
}

template <class T>
double Factors<T>::log_determinant(std::int64_t system) {
  const Lock lock = enter();
  const Index own = factored(system);
  judge_.require_regular(own);
  long double sum = 0;
  judge_.pivots_of(own).for_each_pivot(
      [&](Index, T /*entry*/, double reciprocal) { sum -= std::log(std::abs(reciprocal)); });
  return static_cast<double>(sum);
}

template <class T>
Inertia Factors<T>::inertia(std::int64_t system) {
  const Lock lock = enter();
  Inertia inertia;
  judge_.pivots_of(factored(system)).for_each_pivot([&](Index, T /*entry*/, T reciprocal) {
    ++(reciprocal < 0 ? inertia.negative : inertia.positive);
  });
  return inertia;
}

template <class T>
Index Factors<T>::changed_pivots(std::int64_t system) {
  const Lock lock(mutex_);
  return judge_.changed_pivots(factored(system));
}

template class Factors<double>;
template class Factors<float>;

}  // namespace symplan::cuda
