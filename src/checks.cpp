#include "src/checks.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <utility>

#include <symplan/error.hpp>

#include "numeric/kernels.hpp"
#include "symbolic/pattern_lines.hpp"

namespace symplan {

using std::to_string;

constexpr const char* kPatternChanged = "the pattern is not the analyzed one: ";

template <class T>
bool overlap(MatrixView<const T> a, MatrixView<const T> b) {
  if (a.rows() == 0 || b.rows() == 0) return false;
  const std::less_equal<const T*> not_after;
  for (std::int64_t i = 0, j = 0; i < a.columns() && j < b.columns();) {
    if (not_after(&a(0, i) + a.rows(), &b(0, j)))
      ++i;
    else if (not_after(&b(0, j) + b.rows(), &a(0, i)))
      ++j;
    else
      return true;
  }
  return false;
}

std::string place_name(std::int64_t row, std::int64_t column) {
  return '(' + to_string(row + 1) + ',' + to_string(column + 1) + ')';
}

std::string number_name(double number) {
  constexpr double kLongestInFull = 1e15;
  if (std::abs(number) < kLongestInFull && number == std::trunc(number))
    return to_string(static_cast<std::int64_t>(number));
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

void throw_overflow() { throw NotFinite("x is not finite: the solution overflows"); }

void check_at_least(const char* name, double value, double least) {
  if (value >= least) return;
  throw Error(name + (" is " + number_name(value)) + ", but must be " + number_name(least) +
              " or more");
}

void check_threads(int threads) { check_at_least("threads", threads, 0); }

std::int32_t checked_count(std::int64_t count, const char* of_what) {
  if (count < 0) throw Error("wrong size: " + to_string(count) + ' ' + of_what);
  if (count > kMaxIndex)
    throw Error("too large: " + to_string(count) + ' ' + of_what + ", where the limit is " +
                to_string(kMaxIndex));
  return static_cast<std::int32_t>(count);
}

void check_size(const char* what, std::int64_t size, std::int64_t needed) {
  if (size != needed)
    throw Error("wrong size: " + to_string(size) + ' ' + what + ", where " + to_string(needed) +
                " are needed");
}

void check_square_input(const Pattern& pattern, const AnalysisOptions& options) {
  check_threads(options.threads);
  check_at_least("expected_factorizations", static_cast<double>(options.expected_factorizations),
                 0);
  if (pattern.rows() != pattern.columns())
    throw Error("the matrix is not square: its size is " + to_string(pattern.rows()) + " x " +
                to_string(pattern.columns()));
  if (options.triangle == Triangle::both) return;

  // The first entry off the diagonal that is read settles it.
  const symbolic::PatternLines lines(pattern);
  const bool reads_before = symbolic::values_precede_diagonal(pattern, options.triangle);
  bool any_ignored = false;
  for (std::int32_t line = 0; line < lines.size(); ++line)
    for (const std::int32_t index : lines[line]) {
      if (index == line) continue;
      if ((index < line) == reads_before) return;
      any_ignored = true;
    }
  if (any_ignored)
    throw Error(options.triangle == Triangle::lower
                    ? "wrong triangle: the lower one was named, but all entries off the diagonal "
                      "are in the upper one"
                    : "wrong triangle: the upper one was named, but all entries off the diagonal "
                      "are in the lower one");
}

std::vector<std::int32_t> checked_distinct(Indices unknowns, const char* name, std::int32_t size) {
  std::vector<std::int32_t> copy;
  copy_indices(unknowns, name, size, "unknowns", copy);
  std::vector<std::int32_t> seen_at(size, -1);
  for (std::int32_t at = 0; at < std::ssize(copy); ++at)
    if (const std::int32_t earlier = std::exchange(seen_at[copy[at]], at); earlier >= 0)
      throw Error(name + ('[' + to_string(at)) + "] = " + to_string(copy[at]) + " repeats " + name +
                  '[' + to_string(earlier) + ']');
  return copy;
}

std::vector<std::int32_t> checked_permutation(Indices permutation, std::int32_t size) {
  check_size("entries in the permutation", std::ssize(permutation), size);
  return checked_distinct(permutation, "permutation", size);
}

void check_same_shape(const Pattern& given, const Pattern& analyzed) {
  if (given.rows() != analyzed.rows() || given.columns() != analyzed.columns())
    throw Error(kPatternChanged + ("its size is " + to_string(given.rows())) + " x " +
                to_string(given.columns()) + ", not " + to_string(analyzed.rows()) + " x " +
                to_string(analyzed.columns()));
  if (given.is_csr() != analyzed.is_csr())
    throw Error(kPatternChanged + std::string("one is stored by rows and the other by columns"));
}

void check_same_pattern(const Pattern& given, const Pattern& analyzed) {
  if (given == analyzed) return;
  check_same_shape(given, analyzed);
  const auto entry_name = [](const Pattern& pattern, std::int64_t entry) {
    if (entry == pattern.entries()) return std::string("absent");
    const auto [row, column] = pattern.position(entry);
    return "at " + place_name(row, column);
  };
  std::int64_t entry = 0;
  while (entry < std::min(given.entries(), analyzed.entries()) &&
         given.position(entry) == analyzed.position(entry))
    ++entry;
  throw Error(kPatternChanged + ("stored entry " + to_string(entry + 1)) + " is " +
              entry_name(given, entry) + ", but was " + entry_name(analyzed, entry));
}

template <class T>
void check_right_hand_sides(MatrixView<const T> b, MatrixView<const T> x, std::int64_t rows) {
  check_size("rows in b", b.rows(), rows);
  check_size("rows in x", x.rows(), rows);
  check_size("columns in x", x.columns(), b.columns());
  const bool in_place = b.data() == x.data() && (b.stride() == x.stride() || b.columns() == 1);
  if (!in_place && overlap(b, x)) throw Error("b and x overlap, but are not the same array");
}

template <class T>
void check_workspace(std::span<const T> workspace, std::size_t needed, MatrixView<const T> b,
                     MatrixView<const T> x) {
  if (workspace.size() < needed)
    check_size("scalars in the workspace", std::ssize(workspace),
               static_cast<std::int64_t>(needed));
  const MatrixView<const T> view(workspace.data(), std::ssize(workspace), 1);
  if (overlap(view, b) || overlap(view, x)) throw Error("the workspace overlaps b or x");
}

template <class T>
void check_finite(MatrixView<const T> b) {
  for (std::int64_t column = 0; column < b.columns(); ++column) {
    if (numeric::best_kernels<T>().all_finite(b.column(column).data(), b.rows())) continue;
    for (std::int64_t row = 0; row < b.rows(); ++row)
      if (!std::isfinite(b(row, column)))
        throw NotFinite("b is not finite at " + place_name(row, column));
  }
}

// The first loop has no branch, and needs only 32 bits if the indices do, so that it runs in
// vectors.
void copy_indices(Indices indices, const char* name, std::int32_t bound, const char* of_what,
                  std::int32_t* copy) {
  std::int32_t faults = 0;
  for (std::size_t at = 0; at < indices.size(); ++at) {
    const std::int64_t index = indices[at];
    const std::int32_t low = copy[at] = static_cast<std::int32_t>(index);
    faults |= static_cast<std::int32_t>((low < 0) | (low >= bound) | (low != index));
  }
  if (faults == 0) return;
  for (std::size_t at = 0; at < indices.size(); ++at)
    if (indices[at] < 0 || indices[at] >= bound)
      throw Error(name + ('[' + to_string(at)) + "] = " + to_string(indices[at]) +
                  " is out of range: there are " + to_string(bound) + ' ' + of_what +
                  ", counted from 0");
}

template <class T>
void check_sparse_values(std::span<const T> b_values, std::size_t count, std::span<const T> x) {
  check_size("values in b for its pattern", std::ssize(b_values), static_cast<std::int64_t>(count));
  if (overlap(one_column(b_values), one_column(x)))
    throw Error("the values of a sparse b overlap x");
}

template <class T>
void check_sparse_finite(std::span<const T> b_values) {
  for (std::size_t at = 0; at < b_values.size(); ++at)
    if (!std::isfinite(b_values[at]))
      throw NotFinite("b is not finite at b_values[" + to_string(at) + "]");
}

template bool overlap(MatrixView<const double>, MatrixView<const double>);
template bool overlap(MatrixView<const float>, MatrixView<const float>);
template void check_sparse_finite(std::span<const double>);
template void check_sparse_finite(std::span<const float>);
template void check_sparse_values(std::span<const double>, std::size_t, std::span<const double>);
template void check_sparse_values(std::span<const float>, std::size_t, std::span<const float>);
template void check_right_hand_sides(MatrixView<const double>, MatrixView<const double>,
                                     std::int64_t);
template void check_right_hand_sides(MatrixView<const float>, MatrixView<const float>,
                                     std::int64_t);
template void check_workspace(std::span<const double>, std::size_t, MatrixView<const double>,
                              MatrixView<const double>);
template void check_workspace(std::span<const float>, std::size_t, MatrixView<const float>,
                              MatrixView<const float>);
template void check_finite(MatrixView<const double>);
template void check_finite(MatrixView<const float>);

}  // namespace symplan
