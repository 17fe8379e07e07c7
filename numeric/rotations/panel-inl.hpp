// A panel is a few vectors of each line of a stage, copied side by side.
#if defined(SYMPLAN_PANEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_PANEL_INL
#undef SYMPLAN_PANEL_INL
#else
#define SYMPLAN_PANEL_INL
#endif

#include "numeric/kernels/transpose-inl.hpp"
#include "numeric/rotations/multipliers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// With the lines that a wave holds, this fills 16 registers.
constexpr int kPanelVectors = 3;
template <class T>
constexpr int kPanelLanes = kPanelVectors* kLanes<T>;

template <class T>
HWY_INLINE void locate_lines(const Stage& stage, const Lines<T>& lines,
                             PreparedStage<T>& prepared) {
  constexpr int kPerCacheLine = kCacheLine / sizeof(T);
  Index& size = prepared.footprint_size = 0;
  const auto note = [&](Offset place) SYMPLAN_LAMBDA {
    if (size < std::ssize(prepared.footprint)) prepared.footprint[size++] = place;
  };
  const Index slots = symbolic::count_of(stage.lines);
  for (Index slot = 0; slot < slots; ++slot) {
    const Offset origin = prepared.origins[slot] = lines.origin(stage.lines[slot]);
    if (lines.lane_stride == 1) {
      // The start of a line's part came with the end of the panel before.
      for (int lane = kPanelLanes<T> - 1; lane >= 0; lane -= kPerCacheLine) note(origin + lane);
    } else if (size == 0 || slot == slots - 1 ||
               origin >= prepared.footprint[size - 1] + kPerCacheLine) {
      note(origin);
    }
  }
  if (lines.lane_stride == 1) return;
  for (Index lane = 1, per_lane = size; lane < kPanelLanes<T>; ++lane)
    for (Index k = 0; k < per_lane; ++k) note(prepared.footprint[k] + lane * lines.lane_stride);
}

/// Moves a panel between the matrix and its cells.
template <class T>
struct Panel {
  static constexpr int W = kLanes<T>, kWidth = kPanelLanes<T>;

  const PreparedStage<T>& prepared;
  Index slots;
  T* matrix;  // at the first lane
  Offset lane_stride;
  int lanes;
  T* cells;

  HWY_INLINE T* entry(Index slot, int lane) const {
    return matrix + (prepared.origins[slot] + lane * lane_stride);
  }
  HWY_INLINE T* cell(Index slot, int lane) const { return cells + slot * kWidth + lane; }

  /// Covers the panel with vectors along a line, squares of neighbouring lines, and single entries.
  template <class Along, class Square, class Single>
  HWY_INLINE void cover(const Along& along, const Square& square, const Single& single) const {
    if (lane_stride == 1 && lanes == kWidth) {
      for (Index slot = 0; slot < slots; ++slot) along(slot, kWidth);
      return;
    }
    for (Index slot = 0, end = 0; slot < slots; slot = end) {
      const bool is_run = lane_stride != 1 && slot + W <= slots &&
                          prepared.origins[slot + W - 1] - prepared.origins[slot] == W - 1;
      end = slot + (is_run ? W : 1);
      const int in_vectors = is_run || lane_stride == 1 ? lanes / W * W : 0;
      if (lane_stride == 1) along(slot, in_vectors);
      for (int lane = 0; is_run && lane < in_vectors; lane += W) square(slot, lane);
      for (int lane = in_vectors; lane < lanes; ++lane)
        for (Index each = slot; each < end; ++each) single(each, lane);
    }
  }

  HWY_INLINE static void scale_line(const T* from, T scale, int count, T* to) {
    SYMPLAN_UNROLL for (int lane = 0; lane < kWidth; lane += W) {
      if (lane < count) store(hn::Mul(load(from + lane), splat(scale)), to + lane);
    }
  }

  /// Also false if a sum of a few cells overflows.
  HWY_INLINE bool is_finite() const {
    FiniteCheck<T> check;
    for (Index slot = 0; slot < slots; ++slot) {
      Vector<T> sum = load(cell(slot, 0));
      SYMPLAN_UNROLL for (int lane = W; lane < kWidth; lane += W) {
        sum = hn::Add(sum, load(cell(slot, lane)));
      }
      check(sum);
    }
    return check.passed();
  }

  HWY_INLINE void pack() const {
    constexpr T kUp = 1 / (ScaleRange<T>::kHome * ScaleRange<T>::kUnit);
    if (lanes < kWidth) std::fill_n(cells, slots * kWidth, T{0});
    cover([&](Index slot, int count)
              SYMPLAN_LAMBDA { scale_line(entry(slot, 0), kUp, count, cell(slot, 0)); },
          [&](Index slot, int lane) SYMPLAN_LAMBDA {
            const T* const corner = entry(slot, lane);
            transpose<T>([&](int i) SYMPLAN_LAMBDA { return corner + i * lane_stride; },
                         [&](int j, Vector<T> line) SYMPLAN_LAMBDA {
                           store(hn::Mul(line, splat(kUp)), cell(slot + j, lane));
                         });
          },
          [&](Index slot, int lane)
              SYMPLAN_LAMBDA { *cell(slot, lane) = *entry(slot, lane) * kUp; });
  }

  HWY_INLINE void unpack() const {
    const T* const scales = prepared.scales.data();
    cover([&](Index slot, int count)
              SYMPLAN_LAMBDA { scale_line(cell(slot, 0), scales[slot], count, entry(slot, 0)); },
          [&](Index slot, int lane) SYMPLAN_LAMBDA {
            T* const corner = entry(slot, lane);
            const Vector<T> scale = load(scales + slot);
            transpose<T>([&](int i) SYMPLAN_LAMBDA { return cell(slot + i, lane); },
                         [&](int j, Vector<T> across) SYMPLAN_LAMBDA {
                           store(hn::Mul(across, scale), corner + j * lane_stride);
                         });
          },
          [&](Index slot, int lane)
              SYMPLAN_LAMBDA { *entry(slot, lane) = *cell(slot, lane) * scales[slot]; });
  }
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
