// QR factorization and least squares by plane rotations, planned from the pattern.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/error.hpp>
#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/owned.hpp>
#include <symplan/pattern.hpp>
#include <symplan/sparse_matrix.hpp>

namespace symplan {

struct QrAnalysis;

/// A band of diagonals, except that the last `full_rows` rows are full.
struct QrShape {
  std::int64_t rows = 0, columns = 0;
  /// The diagonals below and above the main one.
  std::int64_t below = kMaxIndex, above = kMaxIndex;
  std::int64_t full_rows = 0;

  static QrShape full(std::int64_t rows, std::int64_t columns) { return {rows, columns}; }
  static QrShape banded(std::int64_t rows, std::int64_t columns, std::int64_t below,
                        std::int64_t above) {
    return {rows, columns, below, above};
  }
  static QrShape hessenberg(std::int64_t rows, std::int64_t columns) { return {rows, columns, 1}; }
  /// An upper triangle on top of `appended` full rows.
  static QrShape triangle_with_rows(std::int64_t columns, std::int64_t appended) {
    return {columns + appended, columns, 0, kMaxIndex, appended};
  }
};

/// The rotations that make a matrix triangular. Immutable, cheap to copy, and safe to share.
class QrPlan {
 public:
  explicit QrPlan(std::shared_ptr<const QrAnalysis> analysis);

  // A move copies, so that no plan is ever left hollow.
  QrPlan(const QrPlan&) = default;
  QrPlan& operator=(const QrPlan&) = default;

  std::int32_t rows() const;
  std::int32_t columns() const;
  /// The values that a factorization takes.
  std::int64_t entries() const;
  std::int64_t rotations() const;
  /// The entries of R.
  std::int64_t factor_entries() const;

  /// The library's own view of the plan.
  const std::shared_ptr<const QrAnalysis>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const QrAnalysis> analysis_;
};

/// Both throw if there are fewer rows than columns, or too few entries for full rank.
QrPlan analyze_qr(const QrShape& shape);
/// Each row counts as full from its first entry to its last. The rows may come in any order.
QrPlan analyze_qr(const Pattern& pattern);

struct QrOptions {
  /// The most threads that a call uses; 0 means all. It never changes a result.
  int threads = 0;
  /// Scales the test for rank deficiency. At 0, only a zero on R's diagonal fails.
  double rank_threshold = 1;
};

/// A = Q [R; 0], where Q is square and orthogonal. Any number of threads may call the const members
/// at once. After `rank_deficient` Q and R are still right, and only solve() throws.
template <Scalar T = double>
class Qr {
 public:
  explicit Qr(const QrPlan& plan, QrOptions options = {});

  const QrPlan& plan() const;

  /// values[p] belongs to entry p of the pattern. A shape's entries go row after row.
  Status factorize(std::span<const T> values);
  /// For the plan of a pattern. Throws unless the matrix has that pattern.
  Status factorize(const SparseMatrix<T>& matrix);
  /// For the plan of a shape. The entries outside the shape are not read.
  Status factorize(MatrixView<const T> a);

  /// Finds the x with the least |A x - b|. They may overlap. Throws, and leaves x alone, if b is
  /// not finite or x overflows.
  void solve(std::span<const T> b, std::span<T> x) const;
  void solve(MatrixView<const T> b, MatrixView<T> x) const;

  /// b becomes Q b, or Q^T b. The rows of Q^T b below R's have the norm of the least residual.
  void apply_q(MatrixView<T> b) const;
  void apply_q_transposed(MatrixView<T> b) const;
  void apply_q(std::span<T> b) const;
  void apply_q_transposed(std::span<T> b) const;

  /// R in compressed rows. Its diagonal may have either sign.
  SparseMatrix<T> r() const;
  /// Writes R, with its zeros, to a square matrix.
  void copy_r(MatrixView<T> r) const;

 private:
  struct State;
  detail::Copyable<State> state_;
};

extern template class Qr<double>;
extern template class Qr<float>;

}  // namespace symplan
