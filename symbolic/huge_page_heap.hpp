// A best-fit heap of huge pages, for large blocks only.
#pragma once

#include <span>

#include <boost/intrusive/set.hpp>

#include "symbolic/memory.hpp"

namespace symplan::symbolic {

/// Not thread-safe. Sizes are multiples of kCacheLine.
class HugePageHeap {
 public:
  explicit HugePageHeap(std::size_t most_idle_bytes) : most_idle_bytes_(most_idle_bytes) {}
  HugePageHeap(const HugePageHeap&) = delete;
  HugePageHeap& operator=(const HugePageHeap&) = delete;
  ~HugePageHeap() { release_idle_pages(0); }

  struct Block {
    std::byte* memory;
    std::size_t used_bytes;  // all after these are still zeros
  };

  Block take(std::size_t bytes);
  void put_back(std::byte* memory, std::size_t bytes) noexcept;

  /// Those in whole pages that no block touches.
  std::size_t idle_bytes() const { return idle_bytes_; }

 private:
  using Hook = boost::intrusive::set_member_hook<boost::intrusive::optimize_size<true>>;

  // Free memory, which describes itself in its first cache line.
  struct Gap {
    std::size_t bytes;
    Hook by_address = {}, by_size = {};

    std::byte* begin() { return reinterpret_cast<std::byte*>(this); }
    std::byte* end() { return begin() + bytes; }
    std::span<std::byte> whole_pages();
  };
  static_assert(sizeof(Gap) <= kCacheLine);

  struct AddressOf {
    using type = const void*;
    type operator()(const Gap& gap) const { return &gap; }
  };
  struct SizeOf {
    using type = std::size_t;
    type operator()(const Gap& gap) const { return gap.bytes; }
  };
  template <Hook Gap::*Member, class Key>
  using Gaps = boost::intrusive::multiset<Gap, boost::intrusive::member_hook<Gap, Hook, Member>,
                                          boost::intrusive::key_of_value<Key>>;

  void add(std::byte* begin, std::byte* end);
  std::span<std::byte> remove(Gap& gap);
  std::span<std::byte> take_idle_pages(std::size_t most_bytes);
  void release_idle_pages(std::size_t kept);

  Gaps<&Gap::by_address, AddressOf> by_address_;
  Gaps<&Gap::by_size, SizeOf> by_size_;
  std::size_t most_idle_bytes_;
  std::size_t idle_bytes_ = 0;
};

}  // namespace symplan::symbolic
