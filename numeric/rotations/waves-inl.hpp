// Runs the waves of a stage on one panel.
#if defined(SYMPLAN_WAVES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_WAVES_INL
#undef SYMPLAN_WAVES_INL
#else
#define SYMPLAN_WAVES_INL
#endif

#include "numeric/rotations/panel-inl.hpp"
#include "numeric/rotations/two_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Walks through a stage's turns, ports and multipliers.
template <class T>
struct WaveWalk {
  static constexpr int W = kLanes<T>;
  /// Spreads the fetching of the next panel over the work on this one.
  static constexpr int kStepsPerFetch = 4;

  T* cells;
  const Turn* turns;
  const symbolic::Ports* ports;
  const T* multipliers;
  const T* next_panel;
  std::span<const Offset> to_fetch;

  HWY_INLINE T* line(symbolic::Slot slot) const { return cells + Offset{slot} * kPanelLanes<T>; }

  HWY_INLINE static void load_line(const T* from, Vector<T>* to) {
    SYMPLAN_UNROLL for (int i = 0; i < kPanelVectors; ++i) to[i] = load(from + i * W);
  }
  HWY_INLINE static void store_line(const Vector<T>* from, T* to) {
    SYMPLAN_UNROLL for (int i = 0; i < kPanelVectors; ++i) store(from[i], to + i * W);
  }

  HWY_INLINE void fetch() {
    if (to_fetch.empty()) return;
    __builtin_prefetch(next_panel + to_fetch.front(), 0, 2);
    to_fetch = to_fetch.subspan(1);
  }

  template <int Depth, bool Shifts>
  HWY_INLINE void step(Vector<T> (&held)[Depth][kPanelVectors]) {
    Vector<T> passing[kPanelVectors];
    load_line(line(ports->in), passing);
    SYMPLAN_UNROLL for (int k = 0; k < Depth; ++k) {
      const Vector<T> a = splat(multipliers[2 * k]), b = splat(multipliers[2 * k + 1]);
      SYMPLAN_UNROLL for (int i = 0; i < kPanelVectors; ++i) {
        const Vector<T> from_held = hn::MulAdd(a, passing[i], held[k][i]);
        const Vector<T> from_passing = hn::MulAdd(b, held[k][i], passing[i]);
        held[k][i] = Shifts ? from_passing : from_held;
        passing[i] = Shifts ? from_held : from_passing;
      }
    }
    store_line(passing, line(ports->out));
    multipliers += 2 * Depth;
    ++ports;
  }

  /// It works on a copy, whose members can stay in registers across stores.
  template <int Depth, bool Shifts>
  HWY_NOINLINE void run_fused(Index count) {
    WaveWalk walk = *this;
    Vector<T> held[Depth][kPanelVectors];
    SYMPLAN_UNROLL for (int k = 0; k < Depth; ++k) load_line(line(turns[k].held()), held[k]);
    for (Index left = count / Depth; left > 0; --left) {
      if (left % kStepsPerFetch == 0) walk.fetch();
      walk.step<Depth, Shifts>(held);
    }
    walk.turns += count;
    SYMPLAN_UNROLL for (int k = 0; k < Depth; ++k) {
      const Turn last = walk.turns[k - Depth];
      store_line(held[k], walk.line(Shifts ? last.passing() : last.held()));
    }
    *this = walk;
  }

  HWY_NOINLINE void run_one_by_one(Wave wave) {
    WaveWalk walk = *this;
    for (Index left = wave.turns; left > 0; --left, ++walk.turns, walk.multipliers += 4) {
      if (left % kStepsPerFetch == 0) walk.fetch();
      const T* const h = walk.multipliers;
      transform_at<W, kPanelVectors, T>({h[0], h[1], h[2], h[3]}, walk.line(walk.turns->x),
                                        walk.line(walk.turns->y));
    }
    if (wave.depth > 0) walk.ports += wave.turns / wave.depth;
    *this = walk;
  }

  HWY_INLINE void run(Wave wave, bool is_fused) {
    if (!is_fused) return run_one_by_one(wave);
    with_size<symbolic::kWaveDepth>(wave.depth, [&]<int Depth>() SYMPLAN_LAMBDA {
      wave.shifts ? run_fused<Depth, true>(wave.turns) : run_fused<Depth, false>(wave.turns);
    });
  }
};

// A number that overflows as it is stored stays infinite or NaN through every later turn.
template <class T>
bool rotate_panel(const Stage& stage, const PreparedStage<T>& prepared, const Lines<T>& lines,
                  symbolic::Extent lanes) {
  constexpr int kWidth = kPanelLanes<T>;
  if (!prepared.is_usable) return false;
  alignas(kCacheLine) T cells[symbolic::kStageLines * kWidth];
  const Panel<T> panel{prepared,
                       symbolic::count_of(stage.lines),
                       lines.data + lanes.begin * lines.lane_stride,
                       lines.lane_stride,
                       static_cast<int>(std::min<Offset>(lanes.size(), kWidth)),
                       cells};
  panel.pack();

  WaveWalk<T> walk{cells, stage.turns.data(), stage.ports.data(), prepared.multipliers.data(), {},
                   {}};
  if (lanes.size() >= 2 * kWidth) {
    walk.next_panel = panel.matrix + kWidth * lines.lane_stride;
    walk.to_fetch = std::span(prepared.footprint).first(prepared.footprint_size);
  }
  for (const bool* is_fused = prepared.is_fused.data(); const Wave wave : stage.waves)
    walk.run(wave, *is_fused++);

  if (!panel.is_finite()) return false;
  panel.unpack();
  return true;
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
