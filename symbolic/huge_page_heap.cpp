#include "symbolic/huge_page_heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {
namespace {

// A mapping that begins on a huge page: a larger one, with its ends cut off.
std::byte* map_huge_pages(std::size_t bytes) {
  std::size_t room = bytes + kHugePage;
  void* const mapping =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  void* aligned = mapping;
  std::align(kHugePage, bytes, aligned, room);
  if (aligned != mapping) munmap(mapping, bytes + kHugePage - room);
  munmap(static_cast<std::byte*>(aligned) + bytes, room - bytes);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(aligned);
}

}  // namespace

std::span<std::byte> HugePageHeap::Gap::whole_pages() {
  void* first = this;
  std::size_t room = bytes;
  if (std::align(kHugePage, kHugePage, first, room) == nullptr) return {};
  return {static_cast<std::byte*>(first), room / kHugePage * kHugePage};
}

HugePageHeap::Block HugePageHeap::take(std::size_t bytes) {
  if (const auto fit = by_size_.lower_bound(bytes); fit != by_size_.end()) {
    const std::span<std::byte> gap = remove(*fit);
    add(gap.data() + bytes, gap.data() + gap.size());
    return {gap.data(), bytes};
  }

  // Idle pages move into the new mapping, where they cost no fault and add nothing to the peak.
  const std::size_t mapped = round_up(bytes, kHugePage);
  std::byte* const memory = map_huge_pages(mapped);
  std::size_t used = 0;
  for (; used < mapped && idle_bytes_ > 0; used += kHugePage) {
    std::byte* const page = take_idle_pages(kHugePage).data();
    if (mremap(page, kHugePage, kHugePage, MREMAP_MAYMOVE | MREMAP_FIXED, memory + used) ==
        MAP_FAILED) {
      munmap(page, kHugePage);
      munmap(memory, mapped);
      throw std::bad_alloc();
    }
  }
  if (mapped > bytes) put_back(memory + bytes, mapped - bytes);
  return {memory, std::min(used, bytes)};
}

void HugePageHeap::put_back(std::byte* memory, std::size_t bytes) noexcept {
  std::byte *begin = memory, *end = memory + bytes;
  const auto next = by_address_.lower_bound(memory);
  if (next != by_address_.begin() && std::prev(next)->end() == begin)
    begin = remove(*std::prev(next)).data();
  if (next != by_address_.end() && next->begin() == end) end += remove(*next).size();
  add(begin, end);
  release_idle_pages(most_idle_bytes_);
}

void HugePageHeap::add(std::byte* begin, std::byte* end) {
  if (begin == end) return;
  Gap& gap = *new (begin) Gap{static_cast<std::size_t>(end - begin)};
  by_address_.insert(gap);
  by_size_.insert(gap);
  idle_bytes_ += gap.whole_pages().size();
}

std::span<std::byte> HugePageHeap::remove(Gap& gap) {
  by_address_.erase(by_address_.iterator_to(gap));
  by_size_.erase(by_size_.iterator_to(gap));
  idle_bytes_ -= gap.whole_pages().size();
  return {gap.begin(), gap.bytes};
}

// From the largest gap that has any.
std::span<std::byte> HugePageHeap::take_idle_pages(std::size_t most_bytes) {
  Gap& gap = *std::find_if(by_size_.rbegin(), by_size_.rend(),
                           [](Gap& other) { return !other.whole_pages().empty(); });
  const std::span<std::byte> whole = gap.whole_pages(), all = remove(gap);
  const std::span<std::byte> pages = whole.last(std::min(whole.size(), most_bytes));
  add(all.data(), pages.data());
  add(pages.data() + pages.size(), all.data() + all.size());
  return pages;
}

void HugePageHeap::release_idle_pages(std::size_t kept) {
  while (idle_bytes_ > kept) {
    const std::span<std::byte> pages = take_idle_pages(round_up(idle_bytes_ - kept, kHugePage));
    munmap(pages.data(), pages.size());
  }
}

}  // namespace symplan::symbolic
