#include "symbolic/spare_blocks.hpp"

#include <array>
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
  std::size_t most_bytes;  // 0 unless a SpareBlocksKeeper lives
};

constinit thread_local SpareBlocks spares{};

void release_spare_blocks() {
  for (SpareBlocks::Block*& list : spares.lists)
    while (list != nullptr) operator delete(std::exchange(list, list->next), kLineAlignment);
  spares.bytes = 0;
}

class SpareBlocksKeeper {
 public:
  SpareBlocksKeeper() { spares.most_bytes = kMostSpareBytes; }
  SpareBlocksKeeper(const SpareBlocksKeeper&) = delete;
  SpareBlocksKeeper& operator=(const SpareBlocksKeeper&) = delete;
  ~SpareBlocksKeeper() {
    spares.most_bytes = 0;
    release_spare_blocks();
  }
};

[[gnu::noinline]] void* new_small_block(std::size_t bytes) {
  if (!kIsSanitized && keeps_spare_blocks) {
    static thread_local const SpareBlocksKeeper kKeeper;
  }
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
