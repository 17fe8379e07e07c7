// L D L^T for any symmetric matrix.
#pragma once

#include <mutex>

#include "src/pivoting/proven_factor.hpp"

namespace symplan::pivoting {

/// Solves refine against a copy of A, so their factor need only be near it. What reads L and D
/// gets an accurate factor, made when first asked for, beside the one that other threads may use.
template <class T>
class Indefinite final : public factor::Method<T> {
 public:
  Indefinite(const CholeskyPlan& plan, const LdltOptions& options);

  std::unique_ptr<factor::Method<T>> clone() const override;
  Status factorize(std::span<const T> values, T shift) override;
  std::size_t workspace_size(Offset columns) const override;
  void solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
             const char* reached) const override;

  const numeric::Factor<T>& numbers() const override;
  Index changed_pivots() const override { return rough_->attempt().raised_pivots(); }
  Inertia inertia() const override { return factor::inertia_of(rough_->attempt().numbers()); }
  double norm() const override { return rough_->matrix().norm(); }
  std::int64_t searches() const { return rough_->searches(); }

 private:
  Indefinite(const Indefinite& other);

  void solve_accurately(MatrixView<const T> b, MatrixView<T> x) const;

  std::unique_ptr<ProvenFactor<T>> rough_;
  std::shared_ptr<const symbolic::Analysis> base_;  // its first plan

  mutable std::mutex mutex_;
  mutable bool is_rough_accurate_ = false;
  mutable std::unique_ptr<ProvenFactor<T>> accurate_;  // if that is another one
};

extern template class Indefinite<double>;
extern template class Indefinite<float>;

}  // namespace symplan::pivoting
