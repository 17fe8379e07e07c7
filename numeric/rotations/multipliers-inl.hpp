// Turns a stage's rotations into multipliers for its waves.
//
// A line is kept as a scale times stored numbers: x = p X and y = q Y. Then
//   h11 x + h12 y = h11 p (X + a Y), with a = h12 q / (h11 p),
// and likewise for y. So a rotation of any form takes two multiply-adds, and rounds no worse than
// it does with four, as long as nothing leaves the range. A wave that would strain the range is not
// fused: its turns use all four entries, and bring the scales home.
#if defined(SYMPLAN_MULTIPLIERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_MULTIPLIERS_INL
#undef SYMPLAN_MULTIPLIERS_INL
#else
#define SYMPLAN_MULTIPLIERS_INL
#endif

#include "numeric/kernels/vectors-inl.hpp"
#include "numeric/rotations/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

using symbolic::Stage;
using symbolic::Turn;
using symbolic::Wave;

/// Scales lie between kUnit and 1, so a stored number never underflows sooner than the true one.
/// They are counted in kUnit, so that no product with one underflows either.
template <class T>
struct ScaleRange {
  static constexpr bool kIsFloat = sizeof(T) == sizeof(float);
  static constexpr auto kUnit = static_cast<T>(kIsFloat ? 0x1p-80 : 0x1p-640);
  static constexpr auto kHome = static_cast<T>(kIsFloat ? 0x1p68 : 0x1p512);
};

template <class T>
using Scales = std::array<T, symbolic::kStageLines>;

/// Writes for each turn the multiplier that updates the held line, then that of the passing one.
/// If it returns false, both its outputs are spoilt.
template <class T, class Kind>
HWY_INLINE bool fuse_turns(std::span<const Turn> turns, const Kind* rotations, Scales<T>& scales,
                           T* multipliers) {
  using Limits = ScaleRange<T>;
  const Offset count = 2 * std::ssize(turns);
  T* const divisors = multipliers + count + kLanes<T>;
  for (Offset at = 0; const Turn& turn : turns) {
    const PlaneMatrix<T> h = rotations[turn.rotation].matrix();
    T &scale_x = scales[turn.x], &scale_y = scales[turn.y];
    const T p = scale_x, q = scale_y;
    const Offset of_x = at + turn.holds_y, of_y = of_x ^ 1;
    multipliers[of_x] = h.h12 * q;
    multipliers[of_y] = h.h21 * p;
    divisors[of_x] = scale_x = h.h11 * p;
    divisors[of_y] = scale_y = h.h22 * q;
    at += 2;
  }

  store(splat(Limits::kHome), multipliers + count);
  store(splat(Limits::kHome), divisors + count);
  Vector<T> least = splat(Limits::kHome), most = least;
  auto underflows = hn::FirstN(Tag<T>(), 0);
  for (Offset at = 0; at < count; at += kLanes<T>) {
    const Vector<T> product = load(multipliers + at), divisor = load(divisors + at);
    const Vector<T> multiplier = hn::Div(product, divisor);
    store(multiplier, multipliers + at);
    least = hn::Min(least, hn::Abs(divisor));
    most = hn::Max(most, hn::Abs(divisor));
    const auto is_tiny = hn::Lt(hn::Abs(multiplier), splat(std::numeric_limits<T>::min()));
    underflows = hn::Or(underflows, hn::AndNot(hn::Eq(product, zeros<T>()), is_tiny));
  }
  const auto leaves = hn::Or(hn::Lt(least, splat<T>(1)), hn::Gt(most, splat(1 / Limits::kUnit)));
  return hn::AllFalse(Tag<T>(), hn::Or(underflows, leaves));
}

/// Writes H diag(p, q) / kHome for each turn. Returns false if an entry of that underflows.
template <class T, class Kind>
HWY_INLINE bool spell_out_turns(std::span<const Turn> turns, const Kind* rotations,
                                Scales<T>& scales, T* multipliers) {
  using Limits = ScaleRange<T>;
  bool is_exact = true;
  for (const Turn turn : turns) {
    const PlaneMatrix<T> h = rotations[turn.rotation].matrix();
    const T p = std::exchange(scales[turn.x], Limits::kHome) / Limits::kHome;
    const T q = std::exchange(scales[turn.y], Limits::kHome) / Limits::kHome;
    const auto write = [&](T entry, T scale) SYMPLAN_LAMBDA {
      const T product = *multipliers++ = entry * scale;
      if (std::abs(product) < std::numeric_limits<T>::min() && entry != 0) is_exact = false;
    };
    write(h.h11, p), write(h.h21, p), write(h.h12, q), write(h.h22, q);
  }
  return is_exact;
}

/// Returns false if the stage must do without waves.
template <class T, class Kind>
HWY_INLINE bool find_multipliers(const Stage& stage, const Kind* rotations,
                                 PreparedStage<T>& prepared) {
  Scales<T>& scales = prepared.scales;
  scales.fill(ScaleRange<T>::kHome);
  T* multipliers = prepared.multipliers.data();
  bool* is_fused = prepared.is_fused.data();
  const Turn* first = stage.turns.data();
  for (const Wave wave : stage.waves) {
    const std::span turns(first, wave.turns);
    *is_fused = wave.depth > 0;
    if (*is_fused) {
      const Scales<T> before = scales;
      *is_fused = fuse_turns(turns, rotations, scales, multipliers);
      if (!*is_fused) scales = before;
    }
    if (!*is_fused && !spell_out_turns(turns, rotations, scales, multipliers)) return false;
    multipliers += (*is_fused++ ? 2 : 4) * wave.turns;
    first += wave.turns;
  }
  for (T& scale : scales) scale *= ScaleRange<T>::kUnit;
  return true;
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
