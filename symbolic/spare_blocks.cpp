#include "symbolic/spare_blocks.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <bit>
#include <new>

#include "symbolic/lists.hpp"
#include "symbolic/sanitizers.hpp"

namespace symplan::symbolic {
namespace {

constexpr std::align_val_t kLineAlignment{kCacheLine};

// Blocks have a power of two of cache lines.
constexpr int size_class_of(std::size_t bytes) {
  return static_cast<int>(std::bit_width((bytes - static_cast<int>(bytes > 0)) / kCacheLine));
}

constexpr std::size_t bytes_in(int size_class) { return std::size_t{kCacheLine} << size_class; }

// It has no destructor, because arrays may be freed until the thread's very end.
struct SpareBlocks {
  struct Block {
    Block* next;
  };

  std::array<Block*, size_class_of(kSmallestOnHugePages) + 1> lists;
  std::size_t bytes;
  std::size_t most_bytes;  // 0 unless stop_keeping() is still to come
};

constinit thread_local SpareBlocks spares{};

void release_spare_blocks() {
  for (SpareBlocks::Block*& list : spares.lists)
    while (list != nullptr) operator delete(std::exchange(list, list->next), kLineAlignment);
  spares.bytes = 0;
}

void stop_keeping(void* /*unused*/) {
  spares.most_bytes = 0;
  release_spare_blocks();
}

// Its destructor runs as a thread ends. That of a thread_local is registered under the loader's
// lock, so a library that made a plan on several threads as it was loaded would wait for ever.
pthread_key_t thread_end;
std::atomic<bool> has_thread_end = false;

[[gnu::constructor(101)]] void watch_thread_ends() {
  has_thread_end = pthread_key_create(&thread_end, stop_keeping) == 0;
}

// No thread may call into this code once it is unloaded.
[[gnu::destructor(101)]] void ignore_thread_ends() {
  if (has_thread_end.exchange(false)) pthread_key_delete(thread_end);
  stop_keeping(nullptr);
}

[[gnu::noinline]] void* new_small_block(std::size_t bytes) {
  if (spares.most_bytes == 0 && !kIsSanitized && keeps_spare_blocks && has_thread_end &&
      pthread_setspecific(thread_end, &spares) == 0)
    spares.most_bytes = kMostSpareBytes;
  return operator new(bytes, kLineAlignment);
}

}  // namespace

bool keeps_spare_blocks = true;

void* take_small_block(std::size_t bytes) {
  const int size_class = size_class_of(bytes);
  SpareBlocks::Block*& list = spares.lists[size_class];
  // A sanitizer must know where the block really ends.
  if (list == nullptr) return new_small_block(kIsSanitized ? bytes : bytes_in(size_class));
  spares.bytes -= bytes_in(size_class);
  return std::exchange(list, list->next);
}

// A full store is emptied, so that sizes which are no longer asked for cannot clog it.
void return_small_block(void* block, std::size_t bytes) noexcept {
  const int size_class = size_class_of(bytes);
  if (spares.bytes + bytes_in(size_class) > spares.most_bytes) {
    release_spare_blocks();
    return operator delete(block, kLineAlignment);
  }
  spares.bytes += bytes_in(size_class);
  spares.lists[size_class] = new (block) SpareBlocks::Block{spares.lists[size_class]};
}

std::size_t spare_bytes() { return spares.bytes; }

}  // namespace symplan::symbolic
