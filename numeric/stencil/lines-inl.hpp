// Copies, folds and surveys one line of points.
#if defined(SYMPLAN_STENCIL_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_STENCIL_LINES_INL
#undef SYMPLAN_STENCIL_LINES_INL
#else
#define SYMPLAN_STENCIL_LINES_INL
#endif

#include <cstdint>

#include "numeric/kernels/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

template <class T>
HWY_INLINE Offset lane_of(const T* point) {
  return static_cast<Offset>(reinterpret_cast<std::uintptr_t>(point) / sizeof(T) % kLanes<T>);
}

/// Calls work(at) for vectors that cover `count` places, at least a vector's worth. The last one
/// may overlap the one before.
template <class T, class Work>
HWY_INLINE void cover_with_vectors(Index count, const Work& work) {
  const Offset last = count - kLanes<T>;
  for (Offset at = 0; at < last; at += kLanes<T>) work(at);
  work(last);
}

/// For a walk along memory, which the processor alone follows too closely and only within a page.
template <class T>
HWY_INLINE void fetch_further(const T* point) {
  constexpr Offset kAhead = 4096 / sizeof(T);
  __builtin_prefetch(point + kAhead);
}

template <class T>
HWY_INLINE void copy_points(const T* from, Index count, T* to) {
  if (count >= kLanes<T>)
    return cover_with_vectors<T>(
        count, [=](Offset at) SYMPLAN_LAMBDA { store(load(from + at), to + at); });
  SYMPLAN_UNROLL for (int at = 0; at < kLanes<T> - 1; ++at) {
    if (at < count) to[at] = from[at];
  }
}

template <class T>
void fold(const T* line, Index vectors, T* folded) {
  cover_with_vectors<T>(vectors, [=](Offset first) SYMPLAN_LAMBDA {
    transpose<T>([=](int lane) SYMPLAN_LAMBDA { return line + lane * vectors + first; },
                 [=](int k, Vector<T> values)
                     SYMPLAN_LAMBDA { store(values, folded + (first + k) * kLanes<T>); });
  });
}

template <class T>
void unfold(const T* folded, Index vectors, T* line) {
  cover_with_vectors<T>(vectors, [=](Offset first) SYMPLAN_LAMBDA {
    transpose<T>([=](int k) SYMPLAN_LAMBDA { return folded + (first + k) * kLanes<T>; },
                 [=](int lane, Vector<T> values)
                     SYMPLAN_LAMBDA { store(values, line + lane * vectors + first); });
  });
}

/// At least the square of every value, for one instruction a vector. Several streams keep memory
/// busy, and sums that start from 1 are never subnormal.
template <class T>
HWY_NOINLINE T sum_of_squares(const T* values, Offset count) {
  constexpr int W = kLanes<T>, kStreams = 8;
  T sum = 0;
  for (; count > 0 && lane_of(values) != 0; --count, ++values) sum += *values * *values;
  Vector<T> sums[kStreams];
  SYMPLAN_UNROLL for (int k = 0; k < kStreams; ++k) sums[k] = splat<T>(1);
  const auto add = [&](int k, Offset at) SYMPLAN_LAMBDA {
    sums[k] = hn::MulAdd(load(values + at), load(values + at), sums[k]);
  };
  const Offset length = count / kStreams / W * W;
  for (Offset at = 0; at < length; at += W) {
    SYMPLAN_UNROLL for (int k = 0; k < kStreams; ++k) add(k, k * length + at);
  }
  Offset at = kStreams * length;
  for (; at + W <= count; at += W) add(0, at);
  for (; at < count; ++at) sum += values[at] * values[at];
  SYMPLAN_UNROLL for (int k = 1; k < kStreams; ++k) sums[0] = hn::Add(sums[0], sums[k]);
  return sum + sum_of_lanes<T>(sums[0]);
}

template <class T>
HWY_INLINE void survey_change(const T* before, const T* after, Index count,
                              LargestMagnitude<T>& largest) {
  LargestMagnitude<T> in_registers = largest;
  if (count >= kLanes<T>)
    cover_with_vectors<T>(count, [&](Offset at) SYMPLAN_LAMBDA {
      in_registers(hn::Sub(load(after + at), load(before + at)));
    });
  else
    for (Index at = 0; at < count; ++at) in_registers.scalar(after[at] - before[at]);
  largest = in_registers;
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
