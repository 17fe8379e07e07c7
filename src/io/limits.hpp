// The bounds that keep a small hostile file from costing much time or memory.
#pragma once

#include <cstdint>

namespace symplan::io {

/// Rows, columns and the cells of a dense result cost memory even when they are empty, so beyond
/// these allowances a file must back them with entries.
inline constexpr std::int64_t kFreeDimension = 20'000'000;
inline constexpr std::int64_t kFreeDenseCells = 100'000'000;
inline constexpr std::int64_t kAllowancePerEntry = 16;

/// The most text from one line of data to the end of the next, comments included.
inline constexpr std::int64_t kMaxGapBytes = std::int64_t{1} << 27;

/// Past kFreeExpandedBytes, a compressed file may expand only kMaxExpansion times. Real matrices
/// expand about 3 to 20 times; constant vectors expand more, but are short.
inline constexpr std::int64_t kFreeExpandedBytes = std::int64_t{1} << 28;
inline constexpr std::int64_t kMaxExpansion = 200;

}  // namespace symplan::io
