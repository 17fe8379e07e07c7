// Takes in the caller's values, for solvers that copy them into a form of their own.
#pragma once

#include <algorithm>
#include <span>

#include <symplan/error.hpp>
#include <symplan/sparse_matrix.hpp>

#include "numeric/buffer.hpp"
#include "numeric/kernels.hpp"
#include "src/checks.hpp"
#include "src/outcome.hpp"
#include "src/value_faults.hpp"
#include "symbolic/sorted_rows.hpp"

namespace symplan {

/// Checks values for one pattern, sums their repeats, and knows how the last attempt ended.
template <class T>
class ValueIntake {
 public:
  ValueIntake(const Pattern& pattern, Triangle triangle, bool unit_diagonal = false)
      : pattern_(pattern), triangle_(triangle), unit_diagonal_(unit_diagonal) {}

  const Pattern& pattern() const { return pattern_; }

  /// Records the Status of use(values), unless a value that is read is not finite.
  template <class Use>
  Status accept(std::span<const T> values, std::span<const symbolic::Repeat> repeats,
                const Use& use) {
    outcome_.forget();
    check_size("values", std::ssize(values), pattern_.entries());
    summed_.ensure(repeats.empty() ? 0 : values.size());
    Status status = find_fault(values);
    if (status && !repeats.empty()) {
      const std::span<T> sums = summed_.span();
      std::ranges::copy(values, sums.begin());
      for (const auto [first, again] : repeats) sums[first] += sums[again];
      status = find_fault(values = sums);
    }
    return outcome_.record(status ? use(values.data()) : status);
  }

  std::span<const T> values_of(const SparseMatrix<T>& matrix) {
    outcome_.forget();
    check_same_pattern(matrix.pattern(), pattern_);
    return matrix.values();
  }

  bool has_values() const { return outcome_.succeeded(); }
  /// Throws unless `verb`, the call that takes values, has succeeded.
  void require_values(const char* verb) const { outcome_.require_values(verb); }
  void copy_outcome(const ValueIntake& other) { outcome_ = other.outcome_; }

 private:
  Status find_fault(std::span<const T> values) const {
    if (numeric::best_kernels<T>().all_finite(values.data(), std::ssize(values))) return {};
    return find_not_finite(pattern_, {.triangle = triangle_, .unit_diagonal = unit_diagonal_},
                           values);
  }

  Pattern pattern_;
  Triangle triangle_;
  bool unit_diagonal_;
  numeric::Buffer<T> summed_;  // only if there are repeats
  Outcome<> outcome_;
};

}  // namespace symplan
