// The stencil suite's inputs, and the check of a contender's result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>

namespace symplan::bench {

/// Named by a word such as grid:1024, grid:300x200x100 or grid:64:source:float:steps=8.
struct GridProblem {
  std::int64_t nx, ny;
  /// 0 in two dimensions.
  std::int64_t nz;
  bool has_source, is_float;
  std::int64_t steps;

  explicit GridProblem(const std::string& word);
  std::int64_t points() const { return nx * ny * (nz > 0 ? nz : 1); }
};

/// Values between 1 and 2, the same for every contender.
template <class T>
void fill_randomly(std::span<T> values, unsigned seed) {
  std::minstd_rand random(seed);
  for (T& value : values) value = 1 + static_cast<T>(random()) / static_cast<T>(random.max());
}

/// Depends on every bit, and survives being printed with 12 digits.
double checksum(std::span<const std::byte> bytes);

}  // namespace symplan::bench
