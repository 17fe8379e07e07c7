// PETSc's ICC(k) and ILU(k).
#include <algorithm>
#include <optional>
#include <sstream>

#include <symplan/preconditioners.hpp>

#include "fill.hpp"
#include "method.hpp"

namespace symplan::petsc {
namespace {

bool is_natural(const Request& request) {
  return std::ranges::is_sorted(request.row_order) && std::ranges::is_sorted(request.column_order);
}

bool has_whole_diagonal(const Pattern& pattern) {
  const auto starts = pattern.starts(), columns = pattern.indices();
  for (std::int32_t row = 0; row < pattern.rows(); ++row) {
    const auto end = columns.begin() + starts[row + 1];
    if (std::find(columns.begin() + starts[row], end, row) == end) return false;
  }
  return true;
}

/// Reorders and fills the matrix, unless it will do as it is, and reorders the vectors to match.
class Incomplete : public Method {
 protected:
  Incomplete(const Pattern& a, const Request& request)
      : request_(request), matrix_{a, {}}, reordered_(is_natural(request) ? 0 : a.rows()) {
    if (reordered_.empty()) request_.row_order = request_.column_order = {};
    if (reordered_.empty() && request.levels == 0 && has_whole_diagonal(a)) return;
    matrix_ = filled(a, request_);
    request_.triangle = Triangle::both;
  }

  const Pattern& pattern() const { return matrix_.pattern; }
  SweepOptions options() const { return {request_.threads, request_.triangle}; }
  std::string named(const std::string& name) const {
    return name + '(' + std::to_string(request_.levels) + ')';
  }

  /// The values of A + shift I on pattern(). They last until the next call.
  std::span<const double> copy_values(std::span<const double> a, double shift) {
    values_.resize(pattern().entries());
    if (matrix_.sources.empty()) std::ranges::copy(a, values_.begin());
    std::ranges::transform(matrix_.sources, values_.begin(), [&](std::int32_t source) {
      return source == FilledMatrix::kFill ? 0 : a[source];
    });
    if (shift != 0)
      pattern().for_each_entry([&](auto row, auto column, auto entry) {
        if (row == column) values_[entry] += shift;
      });
    return values_;
  }

  /// The same, but A's own values if they need no change.
  std::span<const double> borrow_values(std::span<const double> a, double shift) {
    return matrix_.sources.empty() && shift == 0 ? a : copy_values(a, shift);
  }

  Status in_order_of_a(Status status) const {
    if (status || reordered_.empty()) return status;
    return {status.code(), request_.row_order[status.row()],
            request_.column_order[status.column()]};
  }

  void solve_with(const Preconditioner<>& factor, System system, MatrixView<const double> b,
                  MatrixView<double> x) {
    if (system == System::forward || system == System::backward)
      throw Unsupported("an incomplete factor has no half solves");
    const auto& b_order = system == System::plain ? request_.row_order : request_.column_order;
    const auto& x_order = system == System::plain ? request_.column_order : request_.row_order;
    for (std::int64_t k = 0; k < b.columns(); ++k) {
      if (reordered_.empty()) {
        factor.solve(b.column(k), x.column(k));
        continue;
      }
      for (std::int64_t i = 0; i < b.rows(); ++i) reordered_[i] = b(b_order[i], k);
      factor.solve(reordered_, reordered_);
      for (std::int64_t i = 0; i < x.rows(); ++i) x(x_order[i], k) = reordered_[i];
    }
  }

 private:
  Request request_;
  FilledMatrix matrix_;
  std::vector<double> values_;
  std::vector<double> reordered_;  // empty in the natural order
};

class Icc final : public Incomplete {
 public:
  Icc(const Pattern& a, const Request& request)
      : Incomplete(a, request), factor_(pattern(), options()) {}

  Status factorize(std::span<const double> a, double shift, bool definite) override {
    const Status status = in_order_of_a(factor_.factorize(borrow_values(a, shift)));
    // The factor makes itself definite by a shift of its own, and keeps no note of the pivot.
    if (status && factor_.shift() != 0 && !definite) return {StatusCode::breakdown, -1, -1};
    own_shift_ = status ? factor_.shift() : 0;
    return status;
  }

  void solve(System system, MatrixView<const double> b, MatrixView<double> x) override {
    solve_with(factor_, system, b, x);
  }

  std::int64_t entries() const override { return (pattern().entries() + pattern().rows()) / 2; }

  std::string description() const override {
    std::ostringstream text;
    text << named("ICC");
    if (own_shift_ != 0) text << " with the diagonal scaled by " << 1 + own_shift_;
    return text.str();
  }

 private:
  IncompleteCholesky<> factor_;
  double own_shift_ = 0;
};

class Ilu final : public Incomplete {
 public:
  Ilu(const Pattern& a, const Request& request)
      : Incomplete(a, request), factor_(pattern(), options()) {}

  Status factorize(std::span<const double> a, double shift, bool definite) override {
    if (definite) throw Unsupported("ILU has no shift of type positive_definite");
    transpose_is_current_ = false;
    factored_values_ = copy_values(a, shift);
    return in_order_of_a(factor_.factorize(factored_values_));
  }

  void solve(System system, MatrixView<const double> b, MatrixView<double> x) override {
    solve_with(system == System::transposed ? transpose() : factor_, system, b, x);
  }

  std::int64_t entries() const override { return pattern().entries(); }
  std::string description() const override { return named("ILU"); }

 private:
  // (L U)^T is the incomplete factor of A^T, whose columns are the rows of A. Few methods need it.
  const IncompleteLu<>& transpose() {
    const Pattern& rows = pattern();
    if (!transpose_)
      transpose_.emplace(Pattern::csc(rows.rows(), rows.rows(), rows.starts(), rows.indices()),
                         options());
    // Should this fail, the solve throws.
    if (!transpose_is_current_)
      transpose_is_current_ = static_cast<bool>(transpose_->factorize(factored_values_));
    return *transpose_;
  }

  IncompleteLu<> factor_;
  std::span<const double> factored_values_;
  std::optional<IncompleteLu<>> transpose_;
  bool transpose_is_current_ = false;
};

}  // namespace

std::unique_ptr<Method> incomplete_method(const Pattern& pattern, const Request& request) {
  if (request.kind == Kind::icc) return std::make_unique<Icc>(pattern, request);
  return std::make_unique<Ilu>(pattern, request);
}

}  // namespace symplan::petsc
