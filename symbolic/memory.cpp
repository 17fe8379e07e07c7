#include "symbolic/memory.hpp"

#include <pthread.h>

#include <cstring>
#include <limits>
#include <mutex>
#include <new>

#include "symbolic/huge_page_heap.hpp"
#include "symbolic/lists.hpp"
#include "symbolic/memory_limit.hpp"
#include "symbolic/sanitizers.hpp"
#include "symbolic/spare_blocks.hpp"

namespace symplan::symbolic {
namespace {

constexpr std::align_val_t kAlignment{kCacheLine};

// An odd number of lines, so that arrays of one size do not fall on the same cache sets.
std::size_t padded(std::size_t bytes) { return (divide_up(bytes, kCacheLine) | 1) * kCacheLine; }

std::mutex heap_mutex;

// Never destroyed, since a plan may outlive any static. No fork may find it half changed.
HugePageHeap& heap() {
  static HugePageHeap& the_heap = []() -> HugePageHeap& {
    const auto unlock = [] { heap_mutex.unlock(); };
    pthread_atfork([] { heap_mutex.lock(); }, unlock, unlock);
    alignas(HugePageHeap) static std::byte storage[sizeof(HugePageHeap)];
    return *new (storage) HugePageHeap(kMostIdleBytes);
  }();
  return the_heap;
}

// A sanitizer can watch only the blocks that it hands out itself.
[[gnu::noinline]] HugePageHeap::Block take_large_block(std::size_t bytes) {
  if (kIsSanitized) return {static_cast<std::byte*>(operator new(bytes, kAlignment)), bytes};
  if (bytes > std::numeric_limits<std::ptrdiff_t>::max()) throw std::bad_alloc();
  require_memory("one more array", static_cast<double>(bytes));
  HugePageHeap& pages = heap();
  const std::scoped_lock lock(heap_mutex);
  return pages.take(padded(bytes));
}

[[gnu::noinline]] void return_large_block(void* block, std::size_t bytes) noexcept {
  if (kIsSanitized) return operator delete(block, kAlignment);
  const std::scoped_lock lock(heap_mutex);
  heap().put_back(static_cast<std::byte*>(block), padded(bytes));
}

}  // namespace

void* take_block(std::size_t bytes, Contents contents) {
  const auto [memory, used_bytes] =
      bytes >= kSmallestOnHugePages
          ? take_large_block(bytes)
          : HugePageHeap::Block{static_cast<std::byte*>(take_small_block(bytes)), bytes};
  if (contents == Contents::zeros) std::memset(memory, 0, used_bytes);
#ifndef NDEBUG
  // As NaN or as kNone, a read of what was never written shows in the tests.
  if (contents == Contents::any) std::memset(memory, 0xFF, bytes);
#endif
  return memory;
}

void return_block(void* block, std::size_t bytes) noexcept {
  if (bytes >= kSmallestOnHugePages) return return_large_block(block, bytes);
  return_small_block(block, bytes);
}

}  // namespace symplan::symbolic
