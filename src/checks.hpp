// Checks of the caller's arguments. Each throws an Error that names the cause and the place.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <symplan/matrix_view.hpp>
#include <symplan/options.hpp>
#include <symplan/pattern.hpp>

namespace symplan {

/// "(row,column)", counted from 1.
std::string place_name(std::int64_t row, std::int64_t column);

/// The shortest text that reads back as the same number, in any locale.
std::string number_name(double number);

template <class T>
MatrixView<T> one_column(std::span<T> values) {
  return {values.data(), std::ssize(values), 1};
}

/// b or x is not finite. From a preconditioner, an iterative method takes this as a breakdown.
class NotFinite : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void throw_overflow();

/// The option `name` is `least` or more, and so is not NaN.
void check_at_least(const char* name, double value, double least);

void check_threads(int threads);

/// A number of rows, columns or entries, which must be from 0 to kMaxIndex.
std::int32_t checked_count(std::int64_t count, const char* of_what);

void check_size(const char* what, std::int64_t size, std::int64_t needed);

/// The pattern is square, the options are in range, and a named triangle is not the empty one.
void check_square_input(const Pattern& pattern, const AnalysisOptions& options);

/// A copy of the array `name`, which must list some of `size` unknowns, each at most once.
std::vector<std::int32_t> checked_distinct(Indices unknowns, const char* name, std::int32_t size);

std::vector<std::int32_t> checked_permutation(Indices permutation, std::int32_t size);

/// The same size, and both by rows or both by columns.
void check_same_shape(const Pattern& given, const Pattern& analyzed);
void check_same_pattern(const Pattern& given, const Pattern& analyzed);

/// Whether two views share an entry. Blocks of rows of one matrix interleave, yet do not.
template <class T>
bool overlap(MatrixView<const T> a, MatrixView<const T> b);

/// b and x have `rows` rows and equally many columns; they are the same array, or are apart.
template <class T>
void check_right_hand_sides(MatrixView<const T> b, MatrixView<const T> x, std::int64_t rows);

template <class T>
void check_workspace(std::span<const T> workspace, std::size_t needed, MatrixView<const T> b,
                     MatrixView<const T> x);

template <class T>
void check_finite(MatrixView<const T> b);

/// Copies the array `name`, whose entries must count from 0 and be below `bound`.
void copy_indices(Indices indices, const char* name, std::int32_t bound, const char* of_what,
                  std::int32_t* copy);

template <class Allocator>
void copy_indices(Indices indices, const char* name, std::int32_t bound, const char* of_what,
                  std::vector<std::int32_t, Allocator>& copy) {
  copy.resize(indices.size());
  copy_indices(indices, name, bound, of_what, copy.data());
}

/// A sparse b has `count` values, which lie apart from x.
template <class T>
void check_sparse_values(std::span<const T> b_values, std::size_t count, std::span<const T> x);

template <class T>
void check_sparse_finite(std::span<const T> b_values);

}  // namespace symplan
