// Prefetching that is spread over a computation.
#if defined(SYMPLAN_UPCOMING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_UPCOMING_INL
#undef SYMPLAN_UPCOMING_INL
#else
#define SYMPLAN_UPCOMING_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Memory that is wanted soon, fetched a little at a time while arithmetic hides the wait.
class Upcoming {
 public:
  Upcoming() = default;
  template <class T>
  Upcoming(const T* begin, Offset count)
      : next_(reinterpret_cast<const char*>(begin)),
        end_(reinterpret_cast<const char*>(begin + count)) {}

  HWY_INLINE bool is_fetched() const { return next_ >= end_; }

  template <int Lines>
  HWY_INLINE void fetch() {
    if (is_fetched()) return;
    SYMPLAN_UNROLL for (int line = 0; line < Lines; ++line, next_ += kCacheLine)
        __builtin_prefetch(next_, 0, 2);
  }

 private:
  const char* next_;
  const char* end_;
};

/// The same for memory in many parts. Parts beyond its capacity are ignored.
class UpcomingList {
 public:
  HWY_INLINE void add(Upcoming part) {
    if (count_ < kCapacity) parts_[count_++] = part;
  }

  template <int Lines>
  HWY_INLINE void fetch() {
    if (current_ == count_) return;
    parts_[current_].fetch<Lines>();
    current_ += static_cast<int>(parts_[current_].is_fetched());
  }

 private:
  static constexpr int kCapacity = 400;

  int current_ = 0, count_ = 0;
  Upcoming parts_[kCapacity];
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
