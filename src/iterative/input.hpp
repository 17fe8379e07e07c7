// Takes in the caller's pattern and values, for products and preconditioners.
#pragma once

#include <span>

#include "src/value_intake.hpp"
#include "symbolic/iterative/matrix_rows.hpp"

namespace symplan::iterative {

using symbolic::Index;
using symbolic::kNone;
using symbolic::Offset;
using symbolic::Range;

template <class T>
bool all_finite(std::span<const T> values) {
  return numeric::best_kernels<T>().all_finite(values.data(), std::ssize(values));
}

template <class T>
void check_finite_x(std::span<const T> x) {
  if (!all_finite(x)) throw_overflow();
}

/// A checked pattern, and how the last attempt to give it values ended.
template <class T>
class Input : public ValueIntake<T> {
 public:
  Input(const Pattern& pattern, Triangle triangle, int threads)
      : ValueIntake<T>(pattern, triangle),
        rows_(checked(pattern, {.triangle = triangle, .threads = threads}), triangle) {}

  const symbolic::MatrixRows& rows() const { return rows_; }
  Index size() const { return this->pattern().rows(); }

  /// Checks the values, and then records the Status of use(). Only that may read them.
  template <class Use>
  Status accept(std::span<const T> values, const Use& use) {
    return ValueIntake<T>::accept(values, rows_.repeats(), [&](const T* checked) {
      values_ = checked;
      return use();
    });
  }

  /// Zero for kNone.
  T value(Index source) const { return source == kNone ? 0 : values_[source]; }

  void gather(std::span<const Index> sources, T* places) const {
    std::ranges::transform(sources, places, [&](Index source) { return value(source); });
  }
  void gather(const symbolic::SortedRows& rows, T* places) const {
    if (!rows.sources().empty()) return gather(rows.sources(), places);
    std::copy_n(values_, rows.columns().size(), places);
  }

 private:
  static const Pattern& checked(const Pattern& pattern, const AnalysisOptions& options) {
    check_square_input(pattern, options);
    return pattern;
  }

  symbolic::MatrixRows rows_;
  const T* values_ = nullptr;
};

}  // namespace symplan::iterative
