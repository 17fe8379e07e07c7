// Scratch for const calls that may overlap.
#pragma once

#include <list>
#include <mutex>

#include "numeric/buffer.hpp"

namespace symplan::numeric {

/// Allocates only when more calls overlap, or one needs more, than ever before.
template <class T>
class ScratchPool {
 public:
  /// Calls use(scratch) with at least `size` scalars that nobody else has.
  template <class Use>
  void lend(std::size_t size, Use use) {
    Loan loan(*this);
    loan.buffer().ensure(size);
    use(loan.buffer().span());
  }

 private:
  class Loan {
   public:
    explicit Loan(ScratchPool& pool) : pool_(pool) {
      const std::scoped_lock lock(pool_.mutex_);
      if (pool_.idle_.empty()) pool_.idle_.emplace_back();
      held_.splice(held_.begin(), pool_.idle_, pool_.idle_.begin());
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      const std::scoped_lock lock(pool_.mutex_);
      pool_.idle_.splice(pool_.idle_.begin(), held_);
    }

    Buffer<T>& buffer() { return held_.front(); }

   private:
    ScratchPool& pool_;
    std::list<Buffer<T>> held_;
  };

  std::mutex mutex_;
  std::list<Buffer<T>> idle_;
};

}  // namespace symplan::numeric
