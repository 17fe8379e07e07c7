// Takes in the caller's pattern and values, for products and preconditioners.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include <symplan/error.hpp>
#include <symplan/sparse_matrix.hpp>

#include "numeric/kernels.hpp"
#include "src/checks.hpp"
#include "src/value_faults.hpp"
#include "symbolic/iterative/sorted_rows.hpp"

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
void check_finite_b(std::span<const T> b) {
  if (!all_finite(b)) check_finite(one_column(b));
}

template <class T>
void check_finite_x(std::span<const T> x) {
  if (!all_finite(x)) throw_overflow();
}

/// A checked pattern, and how the last attempt to give it values ended.
class Input {
 public:
  Input(const Pattern& pattern, Triangle triangle, int threads)
      : pattern_(pattern), triangle_(triangle) {
    check_square_input(pattern, {.triangle = triangle, .threads = threads});
  }

  const Pattern& pattern() const { return pattern_; }
  Index size() const { return pattern_.rows(); }

  /// Checks the values, and then records the Status of use().
  template <class T, class Use>
  Status accept(std::span<const T> values, const Use& use) {
    // Whatever goes wrong, the previous matrix must not pass for this one.
    outcome_.reset();
    check_size("values", std::ssize(values), pattern_.entries());
    const Status status =
        all_finite(values) ? Status() : find_not_finite(pattern_, {triangle_}, values);
    return outcome_.emplace(status ? use() : status);
  }

  template <class T>
  std::span<const T> values_of(const SparseMatrix<T>& matrix) {
    outcome_.reset();
    check_same_pattern(matrix.pattern(), pattern_);
    return matrix.values();
  }

  /// Throws unless `verb`, the call that takes values, has succeeded.
  void require_values(const char* verb) const {
    if (!outcome_) throw Error(std::string(verb) + " has not succeeded");
    if (!*outcome_) throw Error(std::string(verb) + " has not succeeded: " + outcome_->message());
  }

  /// Fails if a sum of repeats overflows.
  template <class T>
  Status fill(const symbolic::ValueMap& map, std::span<const T> values, T* places) const {
    for (std::size_t place = 0; place < map.sources.size(); ++place)
      places[place] = map.sources[place] == kNone ? 0 : values[map.sources[place]];
    for (const auto [place, entry] : map.repeats)
      if (!std::isfinite(places[place] += values[entry])) return not_finite_at(entry);
    return {};
  }

 private:
  Status not_finite_at(Index entry) const {
    const auto [row, column] = pattern_.position(entry);
    return {StatusCode::not_finite, row, column};
  }

  Pattern pattern_;
  Triangle triangle_;
  std::optional<Status> outcome_;
};

}  // namespace symplan::iterative
