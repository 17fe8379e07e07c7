// Where arrays live.
//
// The first touch of an ordinary page costs more than most of what an inspector then does with it.
// A huge page costs a tenth as much for each byte, so large arrays share a heap of those.
#pragma once

#include <cstddef>
#include <vector>

namespace symplan::symbolic {

inline constexpr int kCacheLine = 64;
inline constexpr int kHugePage = 2 << 20;

/// Smaller blocks come from symbolic/spare_blocks.hpp.
inline constexpr std::size_t kSmallestOnHugePages = 16 << 10;
/// The most memory, in whole huge pages, that is kept for the next array when none is using it.
inline constexpr std::size_t kMostIdleBytes = 32 << 20;

enum class Contents { any, zeros };

/// A block that is aligned to a cache line. Throws std::bad_alloc.
void* take_block(std::size_t bytes, Contents contents);
void return_block(void* block, std::size_t bytes) noexcept;

template <class T>
struct ArrayAllocator {
  using value_type = T;

  ArrayAllocator() = default;
  template <class Other>
  ArrayAllocator(const ArrayAllocator<Other>& /*other*/) {}

  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
  static std::size_t bytes(std::size_t count) { return count * sizeof(T); }

  T* allocate(std::size_t count) {
    return static_cast<T*>(take_block(bytes(count), Contents::any));
  }
  void deallocate(T* items, std::size_t count) noexcept { return_block(items, bytes(count)); }

  bool operator==(const ArrayAllocator&) const = default;
};

/// The vector for anything that grows with the matrix.
template <class T>
using Array = std::vector<T, ArrayAllocator<T>>;

}  // namespace symplan::symbolic
