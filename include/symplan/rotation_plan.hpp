// Sequences of plane rotations, planned once from their pairs of rows or columns.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/pattern.hpp>
#include <symplan/plane_rotation.hpp>
#include <symplan/triangular_plan.hpp>

namespace symplan {

namespace symbolic {
struct RotationAnalysis;
}
namespace numeric {
template <class T>
class SequenceRunner;
}

/// Immutable, cheap to copy, and safe to share between threads.
class RotationPlan {
 public:
  explicit RotationPlan(std::shared_ptr<const symbolic::RotationAnalysis> analysis);

  // A move copies, so that no plan is ever left hollow.
  RotationPlan(const RotationPlan&) = default;
  RotationPlan& operator=(const RotationPlan&) = default;

  /// The rows, or the columns, that a matrix must have.
  std::int32_t size() const;
  std::int32_t rotations() const;

  /// An edge goes from each rotation to the next one on either of its rows.
  Dag dag() const;
  /// The longest path to each rotation.
  std::span<const std::int32_t> levels() const;
  std::int32_t level_count() const;
  /// The rotations of one level, ascending. They share no row.
  std::span<const std::int32_t> level_set(std::int32_t level) const;

  /// The library's own view of the plan.
  const std::shared_ptr<const symbolic::RotationAnalysis>& analysis() const { return analysis_; }

 private:
  std::shared_ptr<const symbolic::RotationAnalysis> analysis_;
};

/// Rotation k has row first[k] as its x and row second[k] as its y, of `size` rows or columns.
RotationPlan analyze_rotations(std::int64_t size, Indices first, Indices second);

/// Applies a plan's rotations in their order, in place. Any number of threads may call it at once,
/// and after the first call it allocates nothing. A wrong size, or a rotation that is not finite,
/// throws before the matrix is touched.
template <Scalar T = double>
class Rotator {
 public:
  explicit Rotator(const RotationPlan& plan, ExecutorOptions options = {});

  Rotator(const Rotator&) = default;
  Rotator& operator=(const Rotator&) = default;

  const RotationPlan& plan() const { return plan_; }

  void rotate_rows(std::span<const Rotation<T>> rotations, MatrixView<T> a) const;
  void rotate_rows(std::span<const ModifiedRotation<T>> rotations, MatrixView<T> a) const;

  /// These also rotate the rows of a row-major matrix.
  void rotate_columns(std::span<const Rotation<T>> rotations, MatrixView<T> a) const;
  void rotate_columns(std::span<const ModifiedRotation<T>> rotations, MatrixView<T> a) const;

 private:
  RotationPlan plan_;
  std::shared_ptr<const numeric::SequenceRunner<T>> runner_;
};

extern template class Rotator<double>;
extern template class Rotator<float>;

}  // namespace symplan
