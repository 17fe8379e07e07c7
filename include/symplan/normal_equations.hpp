// Cholesky factors of A D A^T and A^T D A, and least squares by way of them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <symplan/cholesky.hpp>
#include <symplan/owned.hpp>

namespace symplan {

namespace symbolic {
struct ProductPlan;
}

/// The most entries that the lower triangle of a product may have.
inline constexpr std::int64_t kMaxProductEntries = std::int64_t{1} << 30;

/// A D A^T has a weight in D for each column of A, and A^T D A has one for each row.
enum class Product { AAt, AtA };

/// All that a product and its factor need to know and that depends only on A's pattern.
/// Immutable, cheap to copy, and safe to share between threads.
class NormalPlan {
 public:
  NormalPlan(std::shared_ptr<const symbolic::ProductPlan> analysis, const CholeskyPlan& cholesky);

  // A move copies, so that no plan is ever left hollow.
  NormalPlan(const NormalPlan&) = default;
  NormalPlan& operator=(const NormalPlan&) = default;

  /// The pattern of A.
  const Pattern& pattern() const;
  Product product() const;
  /// Its pattern is the product's lower triangle, in sorted columns, with the whole diagonal.
  const CholeskyPlan& cholesky() const { return cholesky_; }

  /// The library's own view of the plan.
  const std::shared_ptr<const symbolic::ProductPlan>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const symbolic::ProductPlan> analysis_;
  CholeskyPlan cholesky_;
};

/// The options are for the product; all of A is read, so they may not name a triangle.
NormalPlan analyze_normal(const Pattern& a, Product product, const AnalysisOptions& options = {});
/// Uses the caller's ordering of the product, exactly.
NormalPlan analyze_normal(const Pattern& a, Product product, Indices permutation,
                          const AnalysisOptions& options = {});
/// Plans A^T A, or A A^T if A has fewer rows than columns.
NormalPlan analyze_least_squares(const Pattern& a, const AnalysisOptions& options = {});

/// The factor of A D A^T + shift I or of A^T D A + shift I, made from the values of A. All that it
/// inherits, plan() included, speaks of that matrix, so its base's factorize() is refused.
template <Scalar T = double>
class NormalCholesky : public Cholesky<T> {
 public:
  explicit NormalCholesky(const NormalPlan& plan, const CholeskyOptions& options = {});

  const NormalPlan& normal_plan() const { return plan_; }

  /// values[p] belongs to entry p of A's pattern, and D is the identity.
  Status factorize(std::span<const T> values, T shift = 0);
  /// The same with D = diag(weights). Throws if a weight is not finite.
  Status factorize(std::span<const T> values, std::span<const T> weights, T shift = 0);
  /// The same, but these throw unless the matrix has the analyzed pattern.
  Status factorize(const SparseMatrix<T>& a, T shift = 0);
  Status factorize(const SparseMatrix<T>& a, std::span<const T> weights, T shift = 0);

  /// The product that was last formed, without the shift, on plan().pattern().
  std::span<const T> product_values() const;

  /// Solves with that product, by iterative refinement. These hide the inherited ones, whose
  /// values could be mistaken for A's.
  Refinement solve_refined(std::span<const T> b, std::span<T> x,
                           const RefinementOptions& options = {}) const {
    return Cholesky<T>::solve_refined(product_values(), b, x, options);
  }
  Refinement solve_refined(MatrixView<const T> b, MatrixView<T> x,
                           const RefinementOptions& options = {}) const {
    return Cholesky<T>::solve_refined(product_values(), b, x, options);
  }

 private:
  class Multiplier;
  Status factor_product(std::span<const T> values, const T* weights, T shift);

  NormalPlan plan_;
  detail::Copyable<Multiplier> multiplier_;
};

/// With `rank_deficient`, either row() or column() names the line of A that depends most on the
/// others, and the other is -1.
class [[nodiscard]] LeastSquaresStatus : public Status {
 public:
  LeastSquaresStatus(Status status = {}) : Status(status) {}
  std::string message() const;  // NOLINT(*-shadowing-base-method): it only adds advice
};

struct LeastSquaresOptions {
  /// The most threads that a call uses; 0 means all. It never changes a result.
  int threads = 0;
  /// A solve throws if its error is larger than this; 0 means the square root of epsilon.
  double tolerance = 0;
};

struct LeastSquaresFit {
  /// The corrections that followed the first solve.
  int steps = 0;
  /// The relative size of the last correction, which estimates the error of x.
  double error = 0;
  /// |W^1/2 (b - A x)| in the 2-norm.
  double residual_norm = 0;
};

/// Finds the shortest x with the least |W^1/2 (A x - b)|^2 + damping |x|^2, by the normal equations
/// and refinement on b - A x. After their first calls, factorize() and solve() allocate nothing.
/// Any number of threads may solve at once.
template <Scalar T = double>
class LeastSquares {
 public:
  explicit LeastSquares(const NormalPlan& plan, const LeastSquaresOptions& options = {});

  const NormalPlan& plan() const;

  /// values[p] belongs to entry p of A's pattern. W is diag(weights), with one for each row, or
  /// else the identity. Throws if a weight or the damping is negative or not finite.
  LeastSquaresStatus factorize(std::span<const T> values, T damping = 0);
  LeastSquaresStatus factorize(std::span<const T> values, std::span<const T> weights,
                               T damping = 0);
  /// The same, but these throw unless the matrix has the analyzed pattern.
  LeastSquaresStatus factorize(const SparseMatrix<T>& a, T damping = 0);
  LeastSquaresStatus factorize(const SparseMatrix<T>& a, std::span<const T> weights, T damping = 0);

  /// b and x may overlap. Throws, and leaves x as it was, if there is no factor, b is not finite,
  /// or x cannot be found to within the tolerance.
  LeastSquaresFit solve(std::span<const T> b, std::span<T> x) const;

  /// The factor of B^T B + damping I or of B B^T + damping I, where B = W^1/2 A.
  const Cholesky<T>& factor() const;

 private:
  class State;
  detail::Copyable<State> state_;
};

extern template class NormalCholesky<double>;
extern template class NormalCholesky<float>;
extern template class LeastSquares<double>;
extern template class LeastSquares<float>;

}  // namespace symplan
