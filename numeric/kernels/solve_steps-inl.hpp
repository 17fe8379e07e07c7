// Carries out the steps of a solve, for any number of columns.
#if defined(SYMPLAN_SOLVE_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_SOLVE_STEPS_INL
#undef SYMPLAN_SOLVE_STEPS_INL
#else
#define SYMPLAN_SOLVE_STEPS_INL
#endif

#include <cstring>

#include "numeric/kernels.hpp"
#include "numeric/kernels/tape-inl.hpp"
#include "numeric/kernels/views-inl.hpp"
#include "symbolic/addresses.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

/// The unknowns that go with the rows of a small front: anywhere in the area.
struct ListedRows {
  const Local* places;
  HWY_INLINE Offset operator[](Offset row) const { return places[row]; }
};

/// The unknowns that go with the rows of a tile: side by side.
struct AdjacentRows {
  Offset first;
  HWY_INLINE Offset operator[](Offset row) const { return first + row; }
};

/// `Columns` has the Row type, the kernels for a dense panel, and the moves from b and to x.
template <class T, class Columns>
class SolveStepRunner {
 public:
  SolveStepRunner(const SolveContext<T>& context, const symbolic::SolveStep& step)
      : context_(context),
        maps_(context.maps),
        step_(step),
        cluster_(context.structure.clusters[step.cluster]),
        area_(maps_.areas[step.cluster]),
        x_(place(context.areas, area_.start)) {}

  HWY_INLINE void run() {
    using Kind = symbolic::SolveStep::Kind;
    switch (step_.kind) {
      case Kind::join: return;
      case Kind::load: return raise_to(context_.sizes.b, Columns::load_rows(context_, step_.rows));
      case Kind::forward: return forward();
      case Kind::forward_tiles: return forward_tiles();
      case Kind::backward: return backward();
      case Kind::backward_tiles: return backward_tiles();
      case Kind::store:
        return raise_to(context_.sizes.x, Columns::store_rows(context_, step_.rows));
      case Kind::all: return solve_alone();
    }
  }

 private:
  using Row = typename Columns::Row;
  static constexpr int W = kLanes<T>;

  static HWY_INLINE T* place(T* base, Offset index) { return base + index * Row::kWidth; }

  const symbolic::Segment& segment(Index strip = 0) const {
    return context_.layout.segments[context_.layout.clusters[step_.cluster].segments + strip];
  }
  Panel<const T> strip(Index index) const {
    return strip_of(context_.cells, context_.layout, cluster_.tiling, step_.cluster, index);
  }
  Index first_place(Index block) const {
    return cluster_.tiling.first_row(block, symbolic::kMostLanes);
  }
  const T* tape_entries() const {
    return context_.cells + segment().start + 2 * cluster_.pivots.size();
  }

  bool is_reached() const {
    return context_.reached == nullptr || context_.reached[step_.cluster] != 0;
  }

  HWY_INLINE void solve_alone() {
    const T largest = Columns::load_rows(context_, step_.rows);
    context_.sizes.b.store(largest, std::memory_order_relaxed);
    if (!std::isfinite(largest)) return;
    forward();
    backward();
    context_.sizes.x.store(Columns::store_rows(context_, step_.rows), std::memory_order_relaxed);
  }

  void forward() {
    if (!is_reached()) return void(std::memset(x_, 0, sizeof(T) * Row::kWidth * area_.size));
    Columns::load_pivots(context_, cluster_.pivots, x_);
    std::memset(place(x_, cluster_.pivots.size()), 0,
                sizeof(T) * Row::kWidth * (area_.size - cluster_.pivots.size()));
    if (context_.sweep == Sweep::backward) return;
    for (const Index child : context_.structure.cluster_children[step_.cluster]) {
      T* sum = place(context_.areas, maps_.areas[child].start + maps_.areas[child].boundary);
      for (const Index row : maps_.boundary_in_parent[child]) {
        Row::at(place(x_, row)).plus(Row::at(sum)).write(place(x_, row));
        sum += Row::kWidth;
      }
    }
    if (cluster_.is_tiled()) return;

    forward_tape<Row>(slice(context_.structure.batches, cluster_.batches), tape_entries(),
                      maps_.rows.data() + area_.tape_rows.begin, x_);
    const T* cells = context_.cells + segment().start + segment().panels.begin;
    const Local* rows = maps_.rows.data() + area_.front_rows.begin;
    T* pivots = place(x_, cluster_.tape.size());
    for (const symbolic::FrontShape front : slice(maps_.shapes, area_.fronts)) {
      reorder<true>(pivots, front.pivots);
      Columns::forward_front({cells, front.pivots}, front.rows, ListedRows{rows}, pivots, x_);
      cells += symbolic::panel_cells(front.pivots, front.rows, W);
      rows += front.rows;
      pivots = place(pivots, front.pivots);
    }
  }

  HWY_INLINE void divide_by_pivots() {
    for (Index index = 0; index < cluster_.segments(); ++index) {
      const Range pivots = segment(index).pivots;
      T* const unknowns = place(x_, pivots.begin - cluster_.pivots.begin);
      const T* const reciprocals = context_.cells + segment(index).start + pivots.size();
      if (context_.couplings == nullptr)
        Columns::scale(unknowns, reciprocals, pivots.size());
      else
        multiply_tridiagonal(unknowns, reciprocals, context_.couplings + pivots.begin,
                             pivots.size());
    }
  }

  // A branch at each 2 x 2 pivot would cost more than the products with zero.
  static HWY_NOINLINE void multiply_tridiagonal(T* unknowns, const T* diagonal, const T* beside,
                                                Index count) {
    Row present = Row::at(unknowns), sum = present.times(diagonal[0]);
    for (Index k = 1; k < count; ++k) {
      const Row next = Row::at(place(unknowns, k));
      sum.minus(-beside[k - 1], next).write(place(unknowns, k - 1));
      sum = next.times(diagonal[k]).minus(-beside[k - 1], present);
      present = next;
    }
    sum.write(place(unknowns, count - 1));
  }

  // A block's unknowns are in the order of its stored columns from the solve with its square to
  // the solve with that square's transpose.
  template <bool ToStored>
  HWY_INLINE void reorder(T* unknowns, Index count) const {
    if (HWY_LIKELY(context_.order == nullptr)) return;
    permute<ToStored>(unknowns, count,
                      context_.order + cluster_.pivots.begin + (unknowns - x_) / Row::kWidth);
  }

  template <bool ToStored>
  static HWY_NOINLINE void permute(T* unknowns, Index count, const Local* order) {
    Index first = 0;
    while (first < count && order[first] == first) ++first;
    T moved[symbolic::kLargestTile * Row::kWidth];
    for (Index k = first; k < count; ++k)
      Row::at(place(unknowns, ToStored ? order[k] : k)).write(place(moved, k));
    for (Index k = first; k < count; ++k)
      Row::at(place(moved, k)).write(place(unknowns, ToStored ? k : order[k]));
  }

  void backward() {
    if (context_.sweep == Sweep::forward) return;
    if (cluster_.parent != symbolic::kNone) {
      T* const parent = place(context_.areas, maps_.areas[cluster_.parent].start);
      T* known = place(x_, area_.boundary);
      for (const Index row : maps_.boundary_in_parent[step_.cluster]) {
        Row::at(place(parent, row)).write(known);
        known += Row::kWidth;
      }
    }
    if (context_.sweep == Sweep::whole) divide_by_pivots();
    if (cluster_.is_tiled()) return;

    const T* cells = context_.cells + segment().start + segment().panels.end;
    const Local* rows = maps_.rows.data() + area_.front_rows.end;
    T* pivots = place(x_, cluster_.pivots.size());
    for (Index index = area_.fronts.end - 1; index >= area_.fronts.begin; --index) {
      const symbolic::FrontShape front = maps_.shapes[index];
      cells -= symbolic::panel_cells(front.pivots, front.rows, W);
      rows -= front.rows;
      pivots = place(pivots, -front.pivots);
      Columns::backward_front({cells, front.pivots}, front.rows, ListedRows{rows}, pivots, x_);
      reorder<false>(pivots, front.pivots);
    }
    backward_tape<Row>(slice(context_.structure.batches, cluster_.batches), cluster_.tape.size(),
                       tape_entries() + area_.tape_rows.size(), rows, x_);
  }

  void forward_tiles() {
    if (!is_reached() || context_.sweep == Sweep::backward) return;
    for (Index j = step_.strips.begin; j < step_.strips.end; ++j) {
      const Panel<const T> panel = strip(j);
      T* const pivots = place(x_, first_place(j));
      for (Index i = step_.rows.begin; i < step_.rows.end; ++i) {
        if (i == j) {
          reorder<true>(pivots, panel.width);
          Columns::forward_square({panel.cells, panel.width}, pivots);
        } else {
          Columns::forward_rows(tile(panel, i), cluster_.tiling.size(i),
                                AdjacentRows{first_place(i)}, pivots, x_);
        }
      }
    }
  }

  void backward_tiles() {
    if (context_.sweep == Sweep::forward) return;
    const Index j = step_.strips.begin;
    const Panel<const T> panel = strip(j);
    T* const pivots = place(x_, first_place(j));
    for (Index i = step_.rows.end - 1; i >= step_.rows.begin; --i) {
      if (i == j) {
        Columns::backward_square({panel.cells, panel.width}, pivots);
        reorder<false>(pivots, panel.width);
      } else {
        Columns::backward_rows(tile(panel, i), cluster_.tiling.size(i),
                               AdjacentRows{first_place(i)}, pivots, x_);
      }
    }
  }

  Panel<const T> tile(Panel<const T> strip, Index block) const {
    return {strip.sliver(cluster_.tiling.slivers(block, W).begin), strip.width};
  }

  const SolveContext<T>& context_;
  const symbolic::SolveMaps& maps_;
  const symbolic::SolveStep& step_;
  const symbolic::Cluster& cluster_;
  const symbolic::Area& area_;
  T* x_;
};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
