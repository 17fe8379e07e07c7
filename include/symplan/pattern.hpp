// Where a sparse matrix has entries.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <limits>
#include <memory>
#include <span>
#include <type_traits>

namespace symplan {

/// The most rows, columns or stored entries that a pattern may have.
inline constexpr std::int64_t kMaxIndex = std::numeric_limits<std::int32_t>::max() - 1;

template <class T>
concept IndexType = std::integral<T> &&(sizeof(T) == 4 || sizeof(T) == 8);

/// A view of any contiguous range of 32- or 64-bit integers.
class Indices {
 public:
  template <class Range,
            IndexType T = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>>
  Indices(const Range& range)
      : data_(std::data(range)),
        size_(std::size(range)),
        is_wide_(sizeof(T) == 8),
        is_signed_(std::is_signed_v<T>) {}

  std::size_t size() const { return size_; }

  std::int64_t operator[](std::size_t position) const {
    if (is_wide_) return read<std::int64_t>(position);
    if (is_signed_) return read<std::int32_t>(position);
    return read<std::uint32_t>(position);
  }

 private:
  template <class T>
  T read(std::size_t position) const {
    T value;
    std::memcpy(&value, static_cast<const char*>(data_) + position * sizeof(T), sizeof(T));
    return value;
  }

  const void* data_;
  std::size_t size_;
  bool is_wide_, is_signed_;
};

/// A checked copy of compressed index arrays. Immutable, and cheap to copy.
///
/// Indices count from 0, may be unsorted and may repeat; the values of repeats are summed. The
/// caller's order is kept: value p of a matrix belongs to indices()[p].
class Pattern {
 public:
  struct Position {
    std::int32_t row, column;
    bool operator==(const Position&) const = default;
  };

  /// The 0 x 0 pattern.
  Pattern();

  /// Column j has the rows indices[starts[j]], ..., indices[starts[j + 1] - 1].
  static Pattern csc(std::int64_t rows, std::int64_t columns, Indices starts, Indices indices);
  /// Row i has the columns indices[starts[i]], ..., indices[starts[i + 1] - 1].
  static Pattern csr(std::int64_t rows, std::int64_t columns, Indices starts, Indices indices);

  // A move copies, so that no pattern is ever left hollow.
  Pattern(const Pattern&) = default;
  Pattern& operator=(const Pattern&) = default;

  std::int32_t rows() const;
  std::int32_t columns() const;
  /// Stored entries, repeats included.
  std::int64_t entries() const;
  bool is_csr() const;
  std::span<const std::int32_t> starts() const;
  std::span<const std::int32_t> indices() const;

  /// Where stored entry number `entry` lies.
  Position position(std::int64_t entry) const;

  /// Calls visit(row, column, entry) for each stored entry, in order.
  template <class Visit>
  void for_each_entry(Visit visit) const {
    const auto start = starts();
    const auto index = indices();
    const bool by_rows = is_csr();
    for (std::int32_t line = 0; line + 1 < std::ssize(start); ++line)
      for (std::int32_t entry = start[line]; entry < start[line + 1]; ++entry)
        visit(by_rows ? line : index[entry], by_rows ? index[entry] : line, entry);
  }

  /// The same entries, stored in the same order.
  bool operator==(const Pattern& other) const;

 private:
  struct Arrays;
  Pattern(bool by_rows, std::int64_t rows, std::int64_t columns, Indices starts, Indices indices);
  std::shared_ptr<const Arrays> arrays_;
};

}  // namespace symplan
