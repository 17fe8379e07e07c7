// Rotations without square roots, which fold a vector into L D L^T one column at a time.
//
// What is left to add is w w^T / t, where t starts at 1 for an update and at -1 for a downdate.
// A column with the pivot d, at which w holds p, makes t' = t + p^2 / d and d' = d t' / t. This is
// method C1 of Gill, Golub, Murray and Saunders.
#if defined(SYMPLAN_FAST_ROTATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_FAST_ROTATION_INL
#undef SYMPLAN_FAST_ROTATION_INL
#else
#define SYMPLAN_FAST_ROTATION_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"
#include "numeric/updates/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Below the diagonal, w' = w - p l, and l' = l + beta w' = gamma l + beta w.
///
/// The first form of l' is cheaper, and is the stable one for a downdate. But it cancels in a steep
/// rotation, where an update multiplies the pivot many times over.
template <class T>
struct FastRotation {
  T p, beta, gamma;

  /// Also moves 1 / d and t on; if p is 0, they keep their bits. Calls next(rotation, is_steep).
  template <class Next>
  static HWY_INLINE void make(T p, T& reciprocal, T& t, const Next& next) {
    const T ratio = p * reciprocal;
    const T before = std::exchange(t, minus_product(t, -p, ratio));
    const T beta = ratio / t;
    const T gamma = minus_product<T>(1, p, beta);
    if (HWY_LIKELY(!(gamma < kSteep))) {
      // A product with gamma would drift, by gamma's rounding error each time a change is repeated.
      reciprocal = minus_product(reciprocal, ratio, beta);
      next(FastRotation{p, beta, gamma}, std::false_type());
    } else {
      reciprocal *= before / t;
      next(FastRotation{p, beta, before / t}, std::true_type());
    }
  }

  template <bool IsSteep>
  HWY_INLINE void apply(T& l, T& w) const {
    const T before = std::exchange(w, minus_product(w, p, l));
    l = IsSteep ? minus_product(gamma * l, -beta, before) : minus_product(l, -beta, w);
  }

  template <bool IsSteep, class D>
  HWY_INLINE void apply(D tag, hn::Vec<D>& l, hn::Vec<D>& w) const {
    const hn::Vec<D> before = w;
    w = hn::NegMulAdd(hn::Set(tag, p), l, w);
    l = IsSteep ? hn::MulAdd(hn::Set(tag, beta), before, hn::Mul(hn::Set(tag, gamma), l))
                : hn::MulAdd(hn::Set(tag, beta), w, l);
  }

  template <bool IsSteep>
  HWY_INLINE void apply(Border<T>& l, Border<T>& w) const {
    const hn::CappedTag<T, kBorderRows> tag;
    for (std::size_t i = 0; i < l.size(); i += hn::MaxLanes(tag)) {
      auto ls = hn::LoadU(tag, &l[i]), ws = hn::LoadU(tag, &w[i]);
      apply<IsSteep>(tag, ls, ws);
      hn::StoreU(ls, tag, &l[i]);
      hn::StoreU(ws, tag, &w[i]);
    }
  }

 private:
  static constexpr T kSteep = 0.125;
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
