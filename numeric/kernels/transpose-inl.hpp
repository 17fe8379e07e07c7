// Transposes a square of vectors on its way from one place to another.
#if defined(SYMPLAN_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_TRANSPOSE_INL
#undef SYMPLAN_TRANSPOSE_INL
#else
#define SYMPLAN_TRANSPOSE_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// The lanes in a 128-bit block.
template <class T>
constexpr int kBlockLanes = std::min<int>(kLanes<T>, 16 / sizeof(T));

// A vector made of 128-bit blocks, where block k is loaded from source(first + k).
template <class D, class Source>
HWY_INLINE hn::Vec<D> load_blocks(D tag, const Source& source, int first) {
  constexpr int kBlocks = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlocks <= 1) {
    return hn::LoadU(tag, source(first));
  } else {
    const hn::Half<D> half;
    return Combine(tag, load_blocks(half, source, first + kBlocks / 2),
                   load_blocks(half, source, first));
  }
}

// The reverse: block k is stored at target(first + k).
template <class D, class Target>
HWY_INLINE void store_blocks(hn::Vec<D> vector, D tag, const Target& target, int first) {
  constexpr int kBlocks = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlocks <= 1) {
    hn::StoreU(vector, tag, target(first));
  } else {
    const hn::Half<D> half;
    store_blocks(LowerHalf(half, vector), half, target, first);
    store_blocks(UpperHalf(half, vector), half, target, first + kBlocks / 2);
  }
}

/// Transposes each square that the vectors' 128-bit blocks form.
template <class T, int B>
HWY_INLINE void transpose_blocks(Vector<T> (&block)[B]) {
  if constexpr (B > 1) {
    SYMPLAN_UNROLL for (int round = 0; round < B / 2; ++round) {
      Vector<T> mixed[B];
      SYMPLAN_UNROLL for (int i = 0; i < B / 2; ++i) {
        mixed[2 * i] = InterleaveLower(Tag<T>(), block[i], block[i + B / 2]);
        mixed[2 * i + 1] = InterleaveUpper(Tag<T>(), block[i], block[i + B / 2]);
      }
      SYMPLAN_UNROLL for (int i = 0; i < B; ++i) block[i] = mixed[i];
    }
  }
}

/// Calls write(j, vector) with lane j of each from(i), for i and j below the vector's width.
/// Loads do the moves between 128-bit blocks, which are the slow shuffles.
template <class T, class From, class Write>
HWY_INLINE void transpose(const From& from, const Write& write) {
  constexpr int W = kLanes<T>;
  constexpr int B = kBlockLanes<T>;
  SYMPLAN_UNROLL for (int j = 0; j < W; j += B) {
    Vector<T> block[B];
    SYMPLAN_UNROLL for (int i = 0; i < B; ++i) {
      block[i] = load_blocks(
          Tag<T>(), [&](int k) SYMPLAN_LAMBDA { return from(k * B + i) + j; }, 0);
    }
    transpose_blocks<T>(block);
    SYMPLAN_UNROLL for (int i = 0; i < B; ++i) write(j + i, block[i]);
  }
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
