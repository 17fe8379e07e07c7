#include "tests/support/counting_allocator.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include "symbolic/spare_blocks.hpp"

namespace {

// Runs before any static object is made.
[[gnu::constructor(101)]] void see_every_array() { symplan::symbolic::keeps_spare_blocks = false; }

std::atomic<std::size_t> allocation_count = 0;
std::atomic<std::int64_t> live_count = 0;
std::atomic<std::int64_t> until_failure = -1;

void* allocate(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) noexcept {
  ++allocation_count;
  void* memory = nullptr;
  if (until_failure-- == 0 ||
      posix_memalign(&memory, std::max(alignment, sizeof memory), bytes) != 0)
    return nullptr;
  ++live_count;
  return memory;
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

void release(void* memory) noexcept {
  if (memory != nullptr) --live_count;
  std::free(memory);
}

}  // namespace

namespace symplan::testing {

std::size_t allocations() { return allocation_count; }
std::int64_t live_allocations() { return live_count; }

FailingAllocation::FailingAllocation(std::int64_t& countdown) : countdown_(countdown) {
  until_failure = countdown;
}

FailingAllocation::~FailingAllocation() { countdown_ = until_failure.exchange(-1); }

}  // namespace symplan::testing

void* operator new(std::size_t bytes) { return or_throw(allocate(bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return or_throw(allocate(bytes, static_cast<std::size_t>(alignment)));
}

void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
