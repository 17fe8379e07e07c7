// What stands behind a factor or a batch: the checks of arguments and of call order.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include <symplan/cuda/factorization.hpp>
#include <symplan/subset.hpp>

#include "numeric/cuda/gauge.hpp"
#include "src/cuda/judge.hpp"

namespace symplan::cuda {

template <class T>
class Factors {
 public:
  Factors(const CholeskyPlan& plan, std::int64_t count, const CholeskyOptions& options,
          Stream stream, std::optional<PivotRules> rules = std::nullopt);
  Factors(const CholeskyPlan& plan, std::int64_t count, const LdltOptions& options, Stream stream);

  const CholeskyPlan& plan() const { return plan_; }
  Index count() const { return symbolic::count_of(statuses_); }

  /// Returns how many failed.
  std::int64_t factorize(Operand<const T> values, std::span<Status> statuses, T shift);
  Status factorize(const SparseMatrix<T>& matrix, T shift);

  /// Every column with the only system.
  void solve_all(Operand<const T> b, Operand<T> x);
  /// Column k with system k.
  void solve_each(Operand<const T> b, Operand<T> x);

  double log_determinant(std::int64_t system);
  Inertia inertia(std::int64_t system);
  Index changed_pivots(std::int64_t system);

 private:
  using Lock = std::unique_lock<std::recursive_mutex>;

  Lock enter();
  /// Throws unless the system exists and has a factor.
  Index factored(std::int64_t system) const;
  void require_factorized() const;

  /// Throws if the last solve's column overflowed, or shows its system to be singular.
  void check_solution(Index system, Index column);

  CholeskyPlan plan_;
  std::optional<PivotRules> rules_;  // absent for Cholesky's method
  std::function<void(double)> progress_;
  numeric::SingularityTest<T> singularity_;
  Queue queue_;
  numeric::cuda::Factor<T> factor_;
  Judge<T> judge_;
  numeric::cuda::Gauge<T> b_sizes_, x_sizes_;

  std::recursive_mutex mutex_;
  bool is_factorized_ = false;  // whether the last factorization ran to its end
  std::vector<Status> statuses_;
  Staging<T> values_, b_, x_;
  SubsetValues<T> subset_;
};

/// The count as an index. Throws if it is out of range.
Index checked_count(std::int64_t count);

extern template class Factors<double>;
extern template class Factors<float>;

}  // namespace symplan::cuda
