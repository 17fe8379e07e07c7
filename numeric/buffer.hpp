// Memory for numbers.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace symplan::numeric {

/// Memory that is aligned for any vector, starts as zeros, and has huge pages where it fills them.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);

  void* data() const { return memory_.get(); }

 private:
  struct Release {
    std::size_t bytes;
    void operator()(void* memory) const;
  };
  std::unique_ptr<void, Release> memory_;
};

template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : pages_(size * sizeof(T)), size_(size) {}

  T* data() const { return static_cast<T*>(pages_.data()); }
  std::size_t size() const { return size_; }
  std::span<T> span() const { return {data(), size_}; }

  /// Loses the contents if it has to grow.
  void ensure(std::size_t size) {
    if (size > size_) *this = Buffer(size);
  }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

/// Throws, with both figures, if the machine has less memory than this.
void require_memory(std::size_t bytes);

}  // namespace symplan::numeric
