#include <algorithm>
#include <random>
#include <thread>

#include <doctest/doctest.h>

#include "symbolic/huge_page_heap.hpp"
#include "symbolic/sanitizers.hpp"
#include "symbolic/spare_blocks.hpp"

using namespace symplan::symbolic;

TEST_CASE("blocks of the heap never overlap, fresh ones are zeros, and few pages stay idle") {
  constexpr std::size_t kMostIdle = std::size_t{2} * kHugePage;
  HugePageHeap heap(kMostIdle);
  struct Held {
    std::span<std::byte> memory;
    std::byte mark;
  };
  std::vector<Held> held;
  const auto is_all = [](std::span<std::byte> memory, std::byte value) {
    for (std::size_t at = 0; at < memory.size(); at += kCacheLine)
      if (memory[at] != value) return false;
    return true;
  };
  const auto put_back = [&](std::size_t k) {
    REQUIRE(is_all(held[k].memory, held[k].mark));
    heap.put_back(held[k].memory.data(), held[k].memory.size());
    held.erase(held.begin() + k);
    CHECK(heap.idle_bytes() <= kMostIdle);
  };

  std::mt19937 random(1);
  int reused = 0;
  for (int round = 0; round < 600; ++round) {
    const std::size_t bytes = kCacheLine * (1 + random() % (round % 8 == 0 ? 80000 : 4000));
    const auto [memory, used] = heap.take(bytes);
    REQUIRE(is_all({memory + used, bytes - used}, std::byte{0}));
    reused += static_cast<int>(used == bytes);
    held.push_back({{memory, bytes}, static_cast<std::byte>(1 + round % 255)});
    std::ranges::fill(held.back().memory, held.back().mark);
    if (held.size() > 20) put_back(random() % held.size());
  }
  while (!held.empty()) put_back(0);
  CHECK(reused > 400);
}

TEST_CASE("a thread reuses small blocks, keeps few, and takes those of a thread that has ended") {
  std::vector<Array<int>> arrays;
  bool is_reused = false;
  std::thread([&] {
    const auto first = std::uintptr_t(arrays.emplace_back(100).data());
    arrays.clear();
    is_reused = spare_bytes() > 0 && std::uintptr_t(arrays.emplace_back(90, 90).data()) == first;
    for (int size = 0; size < 4000; size += 7) arrays.emplace_back(size, size);
  }).join();
  CHECK(is_reused == !kIsSanitized);

  for (; !arrays.empty(); arrays.pop_back()) {
    const Array<int> between(arrays.size(), -1);
    REQUIRE(std::ranges::count(arrays.back(), arrays.back().size()) == std::ssize(arrays.back()));
    REQUIRE(spare_bytes() <= kMostSpareBytes);
  }
}
