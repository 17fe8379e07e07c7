// The few vector operations that the kernels are written in. Like every -inl.hpp, this file is
// compiled once for each instruction set.
#if defined(SYMPLAN_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_VECTORS_INL
#undef SYMPLAN_VECTORS_INL
#else
#define SYMPLAN_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "symbolic/cost_model.hpp"

#define SYMPLAN_UNROLL _Pragma("GCC unroll 16")
#define SYMPLAN_LAMBDA __attribute__((always_inline)) HWY_ATTR

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using symbolic::divide_up;
using symbolic::Index;
using symbolic::kCacheLine;
using symbolic::Local;
using symbolic::Offset;
using symbolic::Range;
using symbolic::round_up;

template <class T>
using Tag = hn::CappedTag<T, symbolic::kMostLanes>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

constexpr int kRegisters = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 32 : 16;
template <class T>
constexpr int kVectorsPerLine = kCacheLine / sizeof(T) / kLanes<T>;

template <class T>
HWY_INLINE Vector<T> load(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}

template <class T>
HWY_INLINE void store(Vector<T> value, T* to) {
  hn::StoreU(value, Tag<T>(), to);
}

template <class T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <class T>
HWY_INLINE Vector<T> zeros() {
  return hn::Zero(Tag<T>());
}

template <class T>
HWY_INLINE T sum_of_lanes(Vector<T> value) {
  return hn::GetLane(hn::SumOfLanes(Tag<T>(), value));
}

/// from - a b, rounded as the vector instruction rounds it.
template <class T>
HWY_INLINE T minus_product(T from, T a, T b) {
  return HWY_NATIVE_FMA ? std::fma(-a, b, from) : from - a * b;
}

/// Two neighbouring indices, in one load.
template <class Integer>
HWY_INLINE std::pair<Offset, Offset> pair_at(const Integer* indices) {
  static_assert(std::endian::native == std::endian::little);
  using Half = hwy::MakeUnsigned<Integer>;
  hwy::MakeWide<Half> both = 0;
  std::memcpy(&both, indices, sizeof(both));
  return {static_cast<Half>(both), both >> 8 * sizeof(Half)};
}

/// Calls work<size>(), for a size from Least to Most that is known only at run time.
template <int Most, int Least = 1, class Work>
HWY_INLINE void with_size(int size, const Work& work) {
  if constexpr (Least < Most) {
    if (size != Least) return with_size<Most, Least + 1>(size, work);
  }
  work.template operator()<Least>();
}

/// Cuts a range into groups of Size and a rest, and calls work<size>(first) for each.
template <int Size, class Work>
HWY_INLINE void in_groups(Range range, const Work& work) {
  Index first = range.begin;
  for (; first + Size <= range.end; first += Size) work.template operator()<Size>(first);
  if constexpr (Size > 1) {
    if (first < range.end)
      with_size<Size - 1>(range.end - first, [&]<int Rest>() SYMPLAN_LAMBDA {
        work.template operator()<Rest>(first);
      });
  }
}

/// The same groups, from last to first.
template <int Size, class Work>
HWY_INLINE void in_groups_reversed(Range range, const Work& work) {
  Index first = range.end - range.size() % Size;
  if constexpr (Size > 1) {
    if (first < range.end)
      with_size<Size - 1>(range.end - first, [&]<int Rest>() SYMPLAN_LAMBDA {
        work.template operator()<Rest>(first);
      });
  }
  while (first > range.begin) work.template operator()<Size>(first -= Size);
}

/// Passes values through, and notes whether all are finite: x - x is then 0, and otherwise NaN.
template <class T>
class FiniteCheck {
 public:
  HWY_INLINE FiniteCheck() : differences_(zeros<T>()) {}

  HWY_INLINE Vector<T> operator()(Vector<T> values) {
    differences_ = hn::Or(differences_, hn::Sub(values, values));
    return values;
  }
  HWY_INLINE T scalar(T value) { return hn::GetLane((*this)(splat(value))); }
  HWY_INLINE bool passed() const { return sum_of_lanes<T>(differences_) == 0; }

 private:
  Vector<T> differences_;
};

/// The same, but finds the largest magnitude, which is infinite if any value is not finite.
template <class T>
class LargestMagnitude {
 public:
  HWY_INLINE LargestMagnitude() : largest_(zeros<T>()) {}

  HWY_INLINE Vector<T> operator()(Vector<T> values) {
    largest_ = hn::Max(largest_, hn::Abs(values));
    return finite_(values);
  }
  HWY_INLINE T scalar(T value) { return hn::GetLane((*this)(splat(value))); }
  HWY_INLINE T value() const {
    return finite_.passed() ? hn::GetLane(hn::MaxOfLanes(Tag<T>(), largest_))
                            : std::numeric_limits<T>::infinity();
  }

 private:
  Vector<T> largest_;
  FiniteCheck<T> finite_;
};

template <template <class> class Survey, class T>
HWY_INLINE Survey<T> survey(const T* values, Offset count) {
  Survey<T> result;
  Offset at = 0;
  for (; at + kLanes<T> <= count; at += kLanes<T>) result(load(values + at));
  for (; at < count; ++at) result.scalar(values[at]);
  return result;
}

template <class T>
bool all_finite(const T* values, Offset count) {
  return survey<FiniteCheck>(values, count).passed();
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
