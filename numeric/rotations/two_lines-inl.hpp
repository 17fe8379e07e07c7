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

/// (x, y) becomes H (x, y), where H has the form of a ModifiedRotation.
template <int Form, class D, class T>
HWY_INLINE void transform(D tag, PlaneMatrix<T> h, hn::Vec<D>& x, hn::Vec<D>& y) {
  const hn::Vec<D> old_x = x;
  if constexpr (Form == 0) {
    x = hn::MulAdd(hn::Set(tag, h.h12), y, x);
    y = hn::MulAdd(hn::Set(tag, h.h21), old_x, y);
  } else if constexpr (Form == 1) {
    x = hn::MulAdd(hn::Set(tag, h.h11), x, y);
    y = hn::MulSub(hn::Set(tag, h.h22), y, old_x);
  } else {
    x = hn::MulAdd(hn::Set(tag, h.h11), x, hn::Mul(hn::Set(tag, h.h12), y));
    y = hn::MulAdd(hn::Set(tag, h.h22), y, hn::Mul(hn::Set(tag, h.h21), old_x));
  }
}

/// The loads all come first, so that none waits on a store whose address looks the same.
template <int Form, int Lanes, int Vectors = 1, class T>
HWY_INLINE void transform_at(PlaneMatrix<T> h, T* x, T* y) {
  const hn::CappedTag<T, Lanes> tag;
  hn::Vec<hn::CappedTag<T, Lanes>> xs[Vectors], ys[Vectors];
  SYMPLAN_UNROLL for (int k = 0; k < Vectors; ++k) {
    xs[k] = hn::LoadU(tag, x + k * Lanes);
    ys[k] = hn::LoadU(tag, y + k * Lanes);
    transform<Form>(tag, h, xs[k], ys[k]);
  }
  SYMPLAN_UNROLL for (int k = 0; k < Vectors; ++k) hn::StoreU(xs[k], tag, x + k * Lanes);
  SYMPLAN_UNROLL for (int k = 0; k < Vectors; ++k) hn::StoreU(ys[k], tag, y + k * Lanes);
}

/// Fewer than 2 Lanes pairs, by ever narrower vectors.
template <int Form, int Lanes, class T>
HWY_INLINE void transform_few(Offset count, PlaneMatrix<T> h, T* x, T* y) {
  if constexpr (Lanes > 0) {
    const Offset here = count & Lanes;
    if (here != 0) transform_at<Form, Lanes>(h, x, y);
    transform_few<Form, Lanes / 2>(count, h, x + here, y + here);
  }
}

template <int Form, class T>
HWY_INLINE void transform_contiguous(Offset count, PlaneMatrix<T> h, T* x, T* y) {
  constexpr int W = kLanes<T>, kVectors = 4;
  Offset at = 0;
  if (count >= 16 * W) {
    // A store that straddles two cache lines costs double.
    at = -reinterpret_cast<std::uintptr_t>(x) / sizeof(T) % W;
    transform_few<Form, W / 2>(at, h, x, y);
  }
  for (; at + kVectors * W <= count; at += kVectors * W)
    transform_at<Form, W, kVectors>(h, x + at, y + at);
  for (; at + W <= count; at += W) transform_at<Form, W>(h, x + at, y + at);
  if (at < count) transform_few<Form, W / 2>(count - at, h, x + at, y + at);
}

template <int Form, class T>
HWY_INLINE void transform_lines(Offset count, PlaneMatrix<T> h, Strided<T> x, Strided<T> y) {
  if (x.stride == 1 && y.stride == 1) return transform_contiguous<Form>(count, h, x.data, y.data);
  for (Offset at = 0; at < count; ++at)
    transform_at<Form, 1>(h, x.data + at * x.stride, y.data + at * y.stride);
}

template <class T>
HWY_NOINLINE void rotate_lines(Offset count, Strided<T> x, Strided<T> y,
                               const Rotation<T>& rotation) {
  transform_lines<-1>(count, rotation.matrix(), x, y);
}

template <class T>
HWY_NOINLINE void rotate_lines(Offset count, Strided<T> x, Strided<T> y,
                               const ModifiedRotation<T>& h) {
  switch (h.form()) {
    case -1: return transform_lines<-1, T>(count, {h.h11, h.h21, h.h12, h.h22}, x, y);
    case 0: return transform_lines<0, T>(count, {1, h.h21, h.h12, 1}, x, y);
    case 1: return transform_lines<1, T>(count, {h.h11, -1, 1, h.h22}, x, y);
  }
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
