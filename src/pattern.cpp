#include <symplan/pattern.hpp>

#include <algorithm>
#include <array>
#include <string>

#include <symplan/error.hpp>

#include "src/checks.hpp"
#include "symbolic/raw_array.hpp"

namespace symplan {

struct Pattern::Arrays {
  bool by_rows;
  std::int32_t rows, columns;
  symbolic::RawArray<std::int32_t> starts, indices;

  bool operator==(const Arrays&) const = default;
};

namespace {

using std::to_string;

symbolic::RawArray<std::int32_t> checked_starts(Indices starts, std::size_t lines,
                                                std::int32_t entries) {
  if (starts.size() != lines + 1)
    throw Error("wrong size: starts has " + to_string(starts.size()) + " entries, but needs " +
                to_string(lines + 1));
  const auto fault = [&](std::size_t at, const std::string& why) {
    return Error("starts[" + to_string(at) + "] = " + to_string(starts[at]) + why);
  };
  if (starts[0] != 0) throw fault(0, ", but must be 0");
  symbolic::RawArray<std::int32_t> copy(starts.size());
  // Loops with no branch run in vectors. The last one only names the fault.
  std::int32_t faults = 0;
  for (std::size_t at = 0; at <= lines; ++at) {
    const std::int64_t start = starts[at];
    faults |= static_cast<std::int32_t>((copy[at] = static_cast<std::int32_t>(start)) != start);
  }
  for (std::size_t at = 1; at <= lines; ++at)
    faults |= static_cast<std::int32_t>(copy[at] < copy[at - 1]);
  if (faults == 0 && copy.back() == entries) return copy;

  for (std::size_t at = 1; at <= lines; ++at) {
    const std::int64_t start = starts[at];
    if (start < copy[at - 1]) throw fault(at, " decreases from " + to_string(copy[at - 1]));
    if (start > entries || (at == lines && start < entries))
      throw fault(at, ", but the size of indices is " + to_string(entries));
  }
  throw fault(0, ", but the size of indices is " + to_string(entries));
}

}  // namespace

Pattern::Pattern() : Pattern(false, 0, 0, std::array{0}, std::span<const std::int32_t>()) {}

Pattern::Pattern(bool by_rows, std::int64_t rows, std::int64_t columns, Indices starts,
                 Indices indices) {
  const std::int32_t height = checked_count(rows, "rows");
  const std::int32_t width = checked_count(columns, "columns");
  const std::int32_t entries = checked_count(std::ssize(indices), "entries");
  symbolic::RawArray<std::int32_t> start_copy =
      checked_starts(starts, by_rows ? height : width, entries);
  symbolic::RawArray<std::int32_t> index_copy;
  copy_indices(indices, "indices", by_rows ? width : height, by_rows ? "columns" : "rows",
               index_copy);
  arrays_ = std::make_shared<const Arrays>(
      Arrays{by_rows, height, width, std::move(start_copy), std::move(index_copy)});
}

Pattern Pattern::csc(std::int64_t rows, std::int64_t columns, Indices starts, Indices indices) {
  return {false, rows, columns, starts, indices};
}

Pattern Pattern::csr(std::int64_t rows, std::int64_t columns, Indices starts, Indices indices) {
  return {true, rows, columns, starts, indices};
}

std::int32_t Pattern::rows() const { return arrays_->rows; }
std::int32_t Pattern::columns() const { return arrays_->columns; }
std::int64_t Pattern::entries() const { return std::ssize(arrays_->indices); }
bool Pattern::is_csr() const { return arrays_->by_rows; }
std::span<const std::int32_t> Pattern::starts() const { return arrays_->starts; }
std::span<const std::int32_t> Pattern::indices() const { return arrays_->indices; }

Pattern::Position Pattern::position(std::int64_t entry) const {
  if (entry < 0 || entry >= entries())
    throw Error("entry " + to_string(entry) + " is out of range: the pattern has " +
                to_string(entries()));
  const auto& starts = arrays_->starts;
  const auto line = static_cast<std::int32_t>(
      std::upper_bound(starts.begin(), starts.end(), entry) - starts.begin() - 1);
  const std::int32_t index = arrays_->indices[entry];
  return is_csr() ? Position{line, index} : Position{index, line};
}

bool Pattern::operator==(const Pattern& other) const {
  return arrays_ == other.arrays_ || *arrays_ == *other.arrays_;
}

}  // namespace symplan
