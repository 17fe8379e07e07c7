// Small blocks that a thread has freed, and keeps for its next arrays.
//
// An analysis makes over a hundred arrays. For a small matrix, operator new would be a third of it.
#pragma once

#include <cstddef>

namespace symplan::symbolic {

/// No thread keeps more than this.
inline constexpr std::size_t kMostSpareBytes = 1 << 20;

/// Whoever counts or watches allocations clears this before the first, so that all are seen.
extern bool keeps_spare_blocks;

/// For fewer than kSmallestOnHugePages bytes. A block begins on a cache line, and any thread may
/// return it.
void* take_small_block(std::size_t bytes);
void return_small_block(void* block, std::size_t bytes) noexcept;

/// What the calling thread keeps now.
std::size_t spare_bytes();

}  // namespace symplan::symbolic
