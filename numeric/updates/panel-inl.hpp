// Folds vectors into one panel of a factor, sparse or dense.
#if defined(SYMPLAN_PANEL_ROTATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_PANEL_ROTATION_INL
#undef SYMPLAN_PANEL_ROTATION_INL
#else
#define SYMPLAN_PANEL_ROTATION_INL
#endif

#include "numeric/kernels/views-inl.hpp"
#include "numeric/updates/fast_rotation-inl.hpp"
#include "numeric/updates/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// Goes down the panel a few slivers at a time, in the order of its cells. The vectors' rows stay
/// in registers while the slivers pass by, and the slivers stay in the cache for all vectors.
template <class T>
class PanelRotation {
 public:
  HWY_INLINE PanelRotation(const RotatedPanel<T>& panel, std::span<Carried<T>* const> vectors)
      : panel_{panel.cells, panel.columns.size()},
        reciprocals_(panel.reciprocals),
        backup_(panel.backup),
        count_(symbolic::count_of(vectors)) {
    for (Index k = 0; k < count_; ++k) {
      tracks_[k].w = vectors[k]->w + panel.columns.begin;
      tracks_[k].vector = vectors[k];
    }
  }

  HWY_INLINE void run(Range slivers) {
    const Index left = slivers.begin * W;
    if (backup_ != nullptr) save_edges(slivers);
    for (Index first = slivers.begin; first < slivers.end; first += kSlivers) {
      const Range group{first, std::min(first + kSlivers, slivers.end)};
      if (first > slivers.begin) apply_all(group, {left, std::min(first * W, panel_.width)});
      if (first * W < panel_.width) rotate_corner(group);
    }
  }

  /// After run(), from its first column on.
  HWY_NOINLINE void rotate_border(Index first, Border<T>* border, const Index* names) {
    for (const Track& track : std::span(tracks_, count_)) {
      Border<T> w = track.vector->border;
      for (Index j = first; j < panel_.width; ++j)
        is_steep_ ? track.rotations[j].template apply<true>(border[names[j]], w)
                  : track.rotations[j].template apply<false>(border[names[j]], w);
      track.vector->border = w;
    }
  }

 private:
  static constexpr int W = kLanes<T>;
  static constexpr int kSlivers = 4;
  static constexpr int kVectors = 2;

  struct Track {
    T* w;
    Carried<T>* vector;
    FastRotation<T> rotations[symbolic::kLargestTile];
  };

  // apply() saves cells as they pass. These are the others: those of the triangles on the diagonal,
  // and those left of all vectors.
  HWY_INLINE void save_edges(Range slivers) const {
    const auto save = [&](const T* from, Index columns) SYMPLAN_LAMBDA {
      T* const to = backup_ + (from - panel_.cells);
      for (Index at = 0; at < columns * W; at += W) store(load(from + at), to + at);
    };
    for (Index s = slivers.begin; s < panel_.end_of_pivots(); ++s)
      save(panel_.block(s, s), panel_.columns_in(s));
    for (Index s = 0; slivers.begin > 0 && s < slivers.end; ++s)
      save(panel_.sliver(s), std::min(slivers.begin, s + 1) * W);
  }

  // One vector after another, so that the next has something to do while this one divides.
  HWY_INLINE void rotate_corner(Range group) {
    const Index end = std::min(group.end, panel_.end_of_pivots());
    for (Track& track : std::span(tracks_, count_))
      for (Index s = group.begin; s < end; ++s) {
        const int columns = panel_.columns_in(s);
        find_rotations(track, s, columns);
        if (s + 1 == group.end) break;
        if (is_steep_)
          apply_steep(track, {s + 1, group.end}, {s * W, s * W + columns});
        else
          with_size<kSlivers - 1>(group.end - s - 1, [&]<int R>() SYMPLAN_LAMBDA {
            apply<R, 1, false>(&track, s + 1, {s * W, s * W + columns});
          });
      }
  }

  // In the triangle on the diagonal, where the chain of pivots is shortest in scalars.
  HWY_INLINE void find_rotations(Track& track, Index s, int columns) {
    T* const cells = panel_.block(s, s);
    T* const reciprocals = reciprocals_ + s * W;
    FastRotation<T>* const rotations = track.rotations + s * W;
    T w[W];
    SYMPLAN_UNROLL for (int i = 0; i < W; ++i) w[i] = track.w[s * W + i];
    T t = track.vector->t;
#pragma GCC unroll 8
    for (int c = 0; c < W; ++c) {
      if (c == columns) break;
      FastRotation<T>::make(w[c], reciprocals[c], t,
                            [&](FastRotation<T> rotation, auto is_steep) SYMPLAN_LAMBDA {
                              rotations[c] = rotation;
                              if (is_steep) is_steep_ = true;
                              for (int i = c + 1; i < W; ++i)
                                rotation.template apply<is_steep>(cells[c * W + i], w[i]);
                            });
    }
    track.vector->t = t;
  }

  HWY_NOINLINE void apply_all(Range slivers, Range columns) {
    if (is_steep_) {
      for (Track& track : std::span(tracks_, count_)) apply_steep(track, slivers, columns);
      return;
    }
    with_size<kSlivers>(slivers.size(), [&]<int R>() SYMPLAN_LAMBDA {
      in_groups<kVectors>({0, count_}, [&]<int K>(Index k) SYMPLAN_LAMBDA {
        apply<R, K, false>(tracks_ + k, slivers.begin, columns);
      });
    });
  }

  HWY_NOINLINE void apply_steep(Track& track, Range slivers, Range columns) {
    with_size<kSlivers>(slivers.size(), [&]<int R>() SYMPLAN_LAMBDA {
      apply<R, 1, true>(&track, slivers.begin, columns);
    });
  }

  // A full group fetches the next one, which follows it in memory.
  template <int R, int K, bool IsSteep>
  HWY_INLINE void apply(const Track* tracks, Index s, Range columns) {
    const Offset step = panel_.sliver_step();
    T* rows[K];
    Vector<T> w[K][R];
    SYMPLAN_UNROLL for (int k = 0; k < K; ++k) {
      rows[k] = tracks[k].w + s * W;
      SYMPLAN_UNROLL for (int r = 0; r < R; ++r) w[k][r] = load(rows[k] + r * W);
    }
    T* column = panel_.sliver(s) + columns.begin * W;
    T* saved =
        tracks == tracks_ && backup_ != nullptr ? backup_ + (column - panel_.cells) : nullptr;
    const T* ahead = panel_.sliver(s + R);
    for (Offset j = columns.begin; j < columns.end; ++j, column += W, ahead += R * W) {
      Vector<T> l[R];
      SYMPLAN_UNROLL for (int r = 0; r < R; ++r) {
        l[r] = load(column + r * step);
        if (R == kSlivers && r % kVectorsPerLine<T> == 0) __builtin_prefetch(ahead + r * W);
      }
      if (saved != nullptr) {
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) store(l[r], saved + r * step);
        saved += W;
      }
      SYMPLAN_UNROLL for (int k = 0; k < K; ++k) {
        SYMPLAN_UNROLL for (int r = 0; r < R; ++r) {
          tracks[k].rotations[j].template apply<IsSteep>(Tag<T>(), l[r], w[k][r]);
        }
      }
      SYMPLAN_UNROLL for (int r = 0; r < R; ++r) store(l[r], column + r * step);
    }
    SYMPLAN_UNROLL for (int k = 0; k < K; ++k) {
      SYMPLAN_UNROLL for (int r = 0; r < R; ++r) store(w[k][r], rows[k] + r * W);
    }
  }

  const Panel<T> panel_;
  T* const reciprocals_;
  T* const backup_;
  const Index count_;
  bool is_steep_ = false;  // whether any rotation so far is
  Track tracks_[kVectorsPerPass];
};

template <class T>
HWY_NOINLINE void rotate_panel(const RotatedPanel<T>& panel, std::span<Carried<T>* const> vectors) {
  const Index top = panel.columns.begin;
  const Index first = (panel.first - top) / kLanes<T>;
  PanelRotation<T> rotation(panel, vectors);
  rotation.run({first, (panel.height - top) / kLanes<T>});
  if (panel.border != nullptr) rotation.rotate_border(first * kLanes<T>, panel.border, panel.names);
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
