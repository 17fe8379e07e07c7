#include <symplan/rotation_plan.hpp>

#include <cmath>
#include <string>

#include "numeric/kernels.hpp"
#include "numeric/rotations/sequence.hpp"
#include "src/checks.hpp"
#include "symbolic/rotations/analysis.hpp"

namespace symplan {
namespace {

template <class T, class Kind>
void check_rotations(const RotationPlan& plan, std::span<const Kind> rotations) {
  check_size("rotations", std::ssize(rotations), plan.rotations());
  const auto* const numbers = reinterpret_cast<const T*>(rotations.data());
  if (numeric::best_kernels<T>().all_finite(numbers, rotations.size_bytes() / sizeof(T))) return;

  // The entries that a flag implies do not count. The first number is c or the flag.
  for (std::size_t at = 0; at < rotations.size(); ++at) {
    const PlaneMatrix<T> h = rotations[at].matrix();
    for (const T number : {numbers[at * (sizeof(Kind) / sizeof(T))], h.h11, h.h21, h.h12, h.h22})
      if (!std::isfinite(number))
        throw Error("rotations[" + std::to_string(at) + "] is not finite");
  }
}

template <class T, class Kind>
void apply(const RotationPlan& plan, const numeric::SequenceRunner<T>& runner,
           std::span<const Kind> rotations, const numeric::Lines<T>& lines) {
  check_rotations<T>(plan, rotations);
  runner.apply(plan.analysis()->program, rotations.data(), lines);
}

template <class T>
numeric::Lines<T> checked_rows(const RotationPlan& plan, MatrixView<T> a) {
  check_size("rows in the matrix", a.rows(), plan.size());
  return numeric::rows_of(a);
}

template <class T>
numeric::Lines<T> checked_columns(const RotationPlan& plan, MatrixView<T> a) {
  check_size("columns in the matrix", a.columns(), plan.size());
  return numeric::columns_of(a);
}

}  // namespace

template <Scalar T>
Rotator<T>::Rotator(const RotationPlan& plan, ExecutorOptions options)
    : plan_(plan), runner_(std::make_shared<numeric::SequenceRunner<T>>(options.threads)) {
  check_threads(options.threads);
}

template <Scalar T>
void Rotator<T>::rotate_rows(std::span<const Rotation<T>> rotations, MatrixView<T> a) const {
  apply(plan_, *runner_, rotations, checked_rows(plan_, a));
}

template <Scalar T>
void Rotator<T>::rotate_rows(std::span<const ModifiedRotation<T>> rotations,
                             MatrixView<T> a) const {
  apply(plan_, *runner_, rotations, checked_rows(plan_, a));
}

template <Scalar T>
void Rotator<T>::rotate_columns(std::span<const Rotation<T>> rotations, MatrixView<T> a) const {
  apply(plan_, *runner_, rotations, checked_columns(plan_, a));
}

template <Scalar T>
void Rotator<T>::rotate_columns(std::span<const ModifiedRotation<T>> rotations,
                                MatrixView<T> a) const {
  apply(plan_, *runner_, rotations, checked_columns(plan_, a));
}

template class Rotator<double>;
template class Rotator<float>;

}  // namespace symplan
