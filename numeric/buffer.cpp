#include "numeric/buffer.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <cstring>
#include <new>
#include <string>

#include <symplan/error.hpp>

#include "symbolic/lists.hpp"

namespace symplan::numeric {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr int kPage = 4 << 10;
constexpr int kHugePage = 2 << 20;

// A mapping that begins on a huge page: a larger one, with its ends cut off.
void* map_huge_pages(std::size_t bytes) {
  std::size_t room = bytes + kHugePage;
  void* const mapping =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  void* aligned = mapping;
  std::align(kHugePage, bytes, aligned, room);
  if (aligned != mapping) munmap(mapping, bytes + kHugePage - room);
  munmap(static_cast<char*>(aligned) + bytes, room - bytes);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return aligned;
}

}  // namespace

Pages::Pages(std::size_t bytes) {
  if (bytes < kHugePage) {
    memory_ = {std::memset(operator new(bytes, kCacheLine), 0, bytes), Release{bytes}};
  } else {
    bytes = symbolic::round_up(bytes, kPage);
    memory_ = {map_huge_pages(bytes), Release{bytes}};
  }
}

void Pages::Release::operator()(void* memory) const {
  if (bytes < kHugePage)
    operator delete(memory, kCacheLine);
  else
    munmap(memory, bytes);
}

void require_memory(std::size_t bytes) {
  static const std::size_t kInstalled = [] {
    struct sysinfo machine {};
    sysinfo(&machine);
    return (machine.totalram + machine.totalswap) * machine.mem_unit;
  }();
  if (bytes > kInstalled)
    throw Error("too large: the factor needs " + std::to_string(bytes >> 20) +
                " MiB, and this machine has " + std::to_string(kInstalled >> 20));
}

}  // namespace symplan::numeric
