// Scratch numbers for const calls that may overlap.
#pragma once

#include "numeric/buffer.hpp"
#include "symbolic/pool.hpp"

namespace symplan::numeric {

/// Allocates only when more calls overlap, or one needs more, than ever before.
template <class T>
class ScratchPool {
 public:
  /// Calls use(scratch) with at least `size` scalars that nobody else has.
  template <class Use>
  void lend(std::size_t size, Use use) {
    auto buffer = buffers_.borrow();
    buffer->ensure(size);
    use(buffer->span());
  }

 private:
  symbolic::Pool<Buffer<T>> buffers_;
};

}  // namespace symplan::numeric
