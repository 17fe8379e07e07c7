// One rotation of two lines. A pair gets the same bits wherever it lies, and at any stride.
#if defined(SYMPLAN_TWO_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_TWO_LINES_INL
#undef SYMPLAN_TWO_LINES_INL
#else
#define SYMPLAN_TWO_LINES_INL
#endif

#include <cstdint>

#include "numeric/kernels/vectors-inl.hpp"
#include "numeric/rotations/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// (x, y) becomes H (x, y). The two stores bound the speed, so a special form of H gains nothing.
template <int Lanes, int Vectors = 1, class T>
HWY_INLINE void transform_at(PlaneMatrix<T> h, T* x, T* y) {
  const hn::CappedTag<T, Lanes> tag;
  hn::Vec<decltype(tag)> xs[Vectors], ys[Vectors];
  SYMPLAN_UNROLL for (int k = 0; k < Vectors; ++k) {
    xs[k] = hn::LoadU(tag, x + k * Lanes);
    ys[k] = hn::LoadU(tag, y + k * Lanes);
  }
  const auto write = [&](T left, T right, T* to) SYMPLAN_LAMBDA {
    SYMPLAN_UNROLL for (int k = 0; k < Vectors; ++k) {
      hn::StoreU(hn::MulAdd(hn::Set(tag, left), xs[k], hn::Mul(hn::Set(tag, right), ys[k])), tag,
                 to + k * Lanes);
    }
  };
  write(h.h11, h.h12, x);
  write(h.h21, h.h22, y);
}

/// Fewer than 2 Lanes pairs, by ever narrower vectors.
template <int Lanes, class T>
HWY_INLINE void transform_few(Offset count, PlaneMatrix<T> h, T* x, T* y) {
  if constexpr (Lanes > 0) {
    const Offset here = count & Lanes;
    if (here != 0) transform_at<Lanes>(h, x, y);
    transform_few<Lanes / 2>(count, h, x + here, y + here);
  }
}

template <class T>
HWY_INLINE void transform_contiguous(Offset count, PlaneMatrix<T> h, T* x, T* y) {
  constexpr int W = kLanes<T>, kUnrolled = 4 * W;
  if (count >= 4 * kUnrolled) {
    // A store that straddles two cache lines costs double.
    const Offset head = -reinterpret_cast<std::uintptr_t>(x) / sizeof(T) % W;
    transform_few<W / 2>(head, h, x, y);
    x += head, y += head, count -= head;
  }
  for (; count >= kUnrolled; x += kUnrolled, y += kUnrolled, count -= kUnrolled)
    transform_at<W, 4>(h, x, y);
  for (; count >= W; x += W, y += W, count -= W) transform_at<W>(h, x, y);
  if (count > 0) transform_few<W / 2>(count, h, x, y);
}

template <class T>
HWY_NOINLINE void transform_lines(Offset count, Strided<T> x, Strided<T> y, T h11, T h21, T h12,
                                  T h22) {
  const PlaneMatrix<T> h{h11, h21, h12, h22};
  if (x.stride == 1 && y.stride == 1) return transform_contiguous(count, h, x.data, y.data);
  for (Offset at = 0; at < count; ++at)
    transform_at<1>(h, x.data + at * x.stride, y.data + at * y.stride);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
