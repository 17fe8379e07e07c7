// B = W^1/2 A, and its products with vectors, in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <symplan/pattern.hpp>

#include "symbolic/lists.hpp"

namespace symplan::normal {

using symbolic::Index;

/// The products read A and W apart: rounding B's entries would move a least-squares solution by
/// epsilon times the square of the condition number. Each `spare` has a place for each row.
template <class T>
class WeightedMatrix {
 public:
  explicit WeightedMatrix(const Pattern& pattern)
      : pattern_(pattern), a_(pattern.entries()), roots_(pattern.rows()) {}

  /// No weights means ones.
  void set(std::span<const T> values, std::span<const T> weights) {
    std::ranges::copy(values, a_.begin());
    is_weighted_ = !weights.empty();
    if (!is_weighted_) return std::fill(roots_.begin(), roots_.end(), 1);
    std::ranges::transform(weights, roots_.begin(), [](double w_i) { return std::sqrt(w_i); });
    b_.resize(a_.size());
    pattern_.for_each_entry([&](Index row, Index /*column*/, Index entry) {
      b_[entry] = static_cast<T>(roots_[row] * values[entry]);
    });
  }

  /// B's, rounded.
  std::span<const T> values() const { return is_weighted_ ? b_ : a_; }
  /// The diagonal of W^1/2.
  std::span<const double> roots() const { return roots_; }

  /// r = c - B x, where r may be c.
  void subtract_product(std::span<const double> c, std::span<const double> x,
                        std::span<double> spare, std::span<double> r) const {
    if (pattern_.is_csr())
      return for_each_line_times(x, [&](Index i, double sum) { r[i] = c[i] - roots_[i] * sum; });
    std::ranges::fill(spare, 0);
    add_lines_times(x, spare);
    for (std::size_t i = 0; i < r.size(); ++i) r[i] = c[i] - roots_[i] * spare[i];
  }

  /// x += B^T r.
  void add_transposed_product(std::span<const double> r, std::span<double> x,
                              std::span<double> spare) const {
    if (is_weighted_) std::ranges::transform(r, roots_, spare.begin(), std::multiplies());
    if (is_weighted_) r = spare;
    if (pattern_.is_csr()) return add_lines_times(r, x);
    for_each_line_times(r, [&](Index j, double sum) { x[j] += sum; });
  }

  /// The same as if in twice the precision, after Ogita, Rump and Oishi. `rest` is scratch like x.
  void add_compensated_transposed_product(std::span<const double> r, std::span<double> x,
                                          std::span<double> rest) const {
    std::ranges::fill(rest, 0);
    pattern_.for_each_entry([&](Index i, Index j, Index entry) {
      const double a_ij = a_[entry], r_i = roots_[i] * r[i];
      const double term = a_ij * r_i, sum = x[j] + term, taken = sum - x[j];
      rest[j] += (x[j] - (sum - taken)) + (term - taken) + std::fma(a_ij, r_i, -term);
      x[j] = sum;
    });
    std::ranges::transform(x, rest, x.begin(), std::plus());
  }

 private:
  // Calls take(line, its product with x) for each stored line of A.
  template <class Take>
  void for_each_line_times(std::span<const double> x, Take take) const {
    const auto starts = pattern_.starts(), indices = pattern_.indices();
    for (Index line = 0, at = 0; line + 1 < std::ssize(starts); ++line) {
      double sum = 0;
      for (; at < starts[line + 1]; ++at) sum += a_[at] * x[indices[at]];
      take(line, sum);
    }
  }

  // Adds each stored line of A, times its entry of x, to y.
  void add_lines_times(std::span<const double> x, std::span<double> y) const {
    const auto starts = pattern_.starts(), indices = pattern_.indices();
    for (Index line = 0, at = 0; line + 1 < std::ssize(starts); ++line)
      for (const double multiple = x[line]; at < starts[line + 1]; ++at)
        y[indices[at]] += a_[at] * multiple;
  }

  Pattern pattern_;
  symbolic::Array<T> a_, b_;
  symbolic::Array<double> roots_;
  bool is_weighted_ = false;
};

}  // namespace symplan::normal
