// Scratch for const calls that may overlap.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

namespace symplan::symbolic {

/// Makes an item only when more loans overlap than ever before.
template <class Item>
class Pool {
 public:
  /// An item that nobody else has, in the state in which it was last returned.
  class Loan {
   public:
    explicit Loan(Pool& pool) : pool_(pool) {
      if (!pool_.first_is_lent_.exchange(true, std::memory_order_acquire)) return;
      const std::scoped_lock lock(pool_.mutex_);
      if (pool_.idle_.empty()) pool_.idle_.emplace_back();
      held_.splice(held_.begin(), pool_.idle_, pool_.idle_.begin());
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      if (held_.empty()) {
        pool_.first_is_lent_.store(false, std::memory_order_release);
      } else {
        const std::scoped_lock lock(pool_.mutex_);
        pool_.idle_.splice(pool_.idle_.begin(), held_);
      }
    }

    Item* operator->() { return held_.empty() ? &pool_.first_ : &held_.front(); }

   private:
    Pool& pool_;
    std::list<Item> held_;
  };

  Loan borrow() { return Loan(*this); }

 private:
  // A lone caller takes no lock.
  Item first_;
  std::atomic<bool> first_is_lent_ = false;
  std::mutex mutex_;
  std::list<Item> idle_;
};

}  // namespace symplan::symbolic
