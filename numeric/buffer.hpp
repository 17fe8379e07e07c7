// Memory for numbers.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "symbolic/memory.hpp"

namespace symplan::numeric {

using symbolic::Contents;

/// Aligned for any vector. Unlike an Array, it need not touch its memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size, Contents contents = Contents::zeros)
      : memory_(static_cast<T*>(symbolic::take_block(size * sizeof(T), contents)), Release{size}) {}

  T* data() const { return memory_.get(); }
  std::size_t size() const { return memory_.get_deleter().size; }
  std::span<T> span() const { return {data(), size()}; }

  /// Loses the contents if it has to grow.
  void ensure(std::size_t needed) {
    if (needed > size()) *this = Buffer(needed);
  }

 private:
  struct Release {
    std::size_t size;
    void operator()(T* memory) const { symbolic::return_block(memory, size * sizeof(T)); }
  };
  std::unique_ptr<T, Release> memory_;
};

}  // namespace symplan::numeric
