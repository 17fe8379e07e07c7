#include "src/factor/mixed.hpp"

#include <cmath>
#include <mutex>

#include <symplan/status_error.hpp>

#include "src/factor/refinement.hpp"
#include "src/pivoting/central_scales.hpp"
#include "src/vector_sizes.hpp"

namespace symplan::factor {
namespace {

using MakeDouble = std::function<std::unique_ptr<Method<double>>()>;

class Mixed final : public Method<double> {
 public:
  Mixed(const CholeskyPlan& plan, int threads, std::unique_ptr<Method<float>> in_float,
        MakeDouble make_double)
      : plan_(plan),
        threads_(threads),
        matrix_(plan.pattern(), plan.analysis()->triangle, threads),
        in_float_(std::move(in_float)),
        make_double_(std::move(make_double)) {}

  std::unique_ptr<Method<double>> clone() const override {
    auto copy = std::make_unique<Mixed>(plan_, threads_, in_float_->clone(), make_double_);
    copy->matrix_.copy_values(matrix_);
    copy->values_ = values_;
    copy->shift_ = shift_;
    copy->demand_ = demand_;
    copy->uses_float_ = uses_float_;
    const std::scoped_lock lock(mutex_);
    if (double_outcome_) copy->in_double_ = in_double_->clone();
    copy->double_outcome_ = double_outcome_;
    return copy;
  }

  Status factorize(std::span<const double> values, double shift) override {
    double_outcome_.reset();
    if (const Status status = matrix_.set_values(values, shift); !status) return status;
    values_.assign(values.begin(), values.end());
    rounded_.assign(values.begin(), values.end());
    shift_ = shift;
    // Where rows differ so much in size, no norm shows what float has lost.
    demand_ = pivoting::has_drifted(matrix_) ? Demand::rowwise : Demand::normwise;
    uses_float_ = static_cast<bool>(in_float_->factorize(rounded_, static_cast<float>(shift)));
    return uses_float_ ? Status() : factor_in_double();
  }

  // The refinement's columns, and then floats: a group of columns and the float method's scratch.
  std::size_t workspace_size(Offset columns) const override {
    const Offset group = std::min(columns, kRefinedColumns);
    return refinement_scratch_size(plan_.size(), group) +
           symbolic::divide_up(plan_.size() * group + in_float_->workspace_size(group), 2);
  }

  void solve(MatrixView<const double> b, MatrixView<double> x, std::span<double> workspace,
             const char* reached) const override {
    if (!uses_float_) return in_double_->solve(b, x, {}, reached);
    with_scratch(workspace, workspace_size(b.columns()), [&](std::span<double> scratch) {
      const std::span<double> rest =
          scratch.subspan(refinement_scratch_size(b.rows(), b.columns()));
      const std::span floats(reinterpret_cast<float*>(rest.data()), 2 * rest.size());
      refine_or<double>(
          matrix_, [&](MatrixView<double> r) { correct(r, floats); },
          [&](MatrixView<const double> hard_b, MatrixView<double> hard_x) {
            in_double().solve(hard_b, hard_x, {}, nullptr);
          },
          b, x, scratch, demand_);
    });
  }

  const numeric::Factor<double>& numbers() const override { return in_double().numbers(); }
  Status test_singularity() const override { return in_double().test_singularity(); }
  Index changed_pivots() const override {
    return uses_float_ ? in_float_->changed_pivots() : in_double_->changed_pivots();
  }
  Inertia inertia() const override { return in_double().inertia(); }
  double log_determinant() const override { return in_double().log_determinant(); }
  double norm() const override { return uses_float_ ? matrix_.norm() : in_double_->norm(); }

  Method<double>& in_full_precision() override {
    Method<double>& method = in_double();
    uses_float_ = false;
    return method;
  }

 private:
  Status factor_in_double() const {
    const std::scoped_lock lock(mutex_);
    if (!in_double_) in_double_ = make_double_();
    if (!double_outcome_) double_outcome_ = in_double_->factorize(values_, shift_);
    return *double_outcome_;
  }

  Method<double>& in_double() const {
    if (const Status status = factor_in_double(); !status) throw StatusError(status);
    return *in_double_;
  }

  // If the float solve fails, r is left as it is, and the refinement stalls.
  void correct(MatrixView<double> r, std::span<float> scratch) const {
    const MatrixView<float> rounded(scratch.data(), r.rows(), r.columns());
    std::array<double, kRefinedColumns> units{};
    for (Offset c = 0; c < r.columns(); ++c) {
      const double scale = 1 / (units[c] = unit_of(r.column(c)));
      for (Offset i = 0; i < r.rows(); ++i) rounded(i, c) = static_cast<float>(r(i, c) * scale);
    }
    try {
      in_float_->solve(rounded, rounded, scratch.subspan(r.rows() * r.columns()), nullptr);
    } catch (const Error&) {
      return;
    }
    for (Offset c = 0; c < r.columns(); ++c)
      for (Offset i = 0; i < r.rows(); ++i) r(i, c) = rounded(i, c) * units[c];
  }

  CholeskyPlan plan_;
  int threads_;
  KeptMatrix<double> matrix_;
  symbolic::Array<double> values_;
  symbolic::Array<float> rounded_;
  double shift_ = 0;
  Demand demand_ = Demand::normwise;
  std::unique_ptr<Method<float>> in_float_;
  bool uses_float_ = false;

  MakeDouble make_double_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Method<double>> in_double_;
  mutable std::optional<Status> double_outcome_;  // if it has factored the present values
};

}  // namespace

std::unique_ptr<Method<double>> make_mixed(const CholeskyPlan& plan, int threads,
                                           std::unique_ptr<Method<float>> in_float,
                                           MakeDouble make_double) {
  return std::make_unique<Mixed>(plan, threads, std::move(in_float), std::move(make_double));
}

}  // namespace symplan::factor
