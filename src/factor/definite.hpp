// Cholesky's method: positive pivots in the plan's order, and tests for a singular matrix.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "numeric/updates/updater.hpp"
#include "src/factor/method.hpp"

namespace symplan::factor {

template <class T>
class Definite final : public Method<T> {
 public:
  Definite(const CholeskyPlan& plan, const CholeskyOptions& options);

  std::unique_ptr<Method<T>> clone() const override;
  Status factorize(std::span<const T> values, T shift) override;
  std::size_t workspace_size(Offset columns) const override {
    return factor_.workspace_size(columns);
  }
  void solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
             const char* reached) const override;
  const numeric::Factor<T>& numbers() const override { return factor_; }
  Status test_singularity() const override;

  Status change(numeric::Change change, const SparseMatrix<T>& w);
  Status change(numeric::Change change, Indices rows, std::span<const T> values);
  /// Whether a failed change could not be undone.
  bool is_lost() const { return history_.is_lost; }

 private:
  Status fault_of_pivot(Index failed) const;
  template <class ForEachEntry>
  Status change_by(numeric::Change change, ForEachEntry for_each_entry);

  CholeskyPlan plan_;
  CholeskyOptions options_;
  numeric::SingularityTest<T> singularity_;
  numeric::Factor<T> factor_;
  bool has_succeeded_ = false;
  mutable std::atomic<bool> known_regular_ = false;  // by inverse iteration on the present factor
  std::optional<numeric::Updater<T>> updater_;       // made for the first change
  numeric::ChangeHistory<T> history_;
  std::vector<Index> w_rows_;
};

extern template class Definite<double>;
extern template class Definite<float>;

}  // namespace symplan::factor
