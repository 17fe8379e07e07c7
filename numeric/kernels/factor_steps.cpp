// Carries out the steps of a factorization.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels/factor_steps.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/assemble-inl.hpp"
#include "numeric/kernels/entry_points-inl.hpp"
#include "numeric/kernels/front-inl.hpp"
#include "numeric/kernels/tape-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

using symbolic::FactorStep;

// Takes each pivot as it comes; they are judged afterwards. A's diagonal is kept apart for that,
// so the diagonal cells hold only the updates.
template <class T>
struct PlainPivots {
  const T* diagonal;

  HWY_INLINE T operator()(Offset j, T updates) const { return diagonal[j] + updates; }
  HWY_INLINE T mended(Offset /*j*/, T pivot) const { return pivot; }
};

// Replaces those that the policy names. A front can afford to ask whether there is such a rule.
template <class T>
struct MendedPivots : PlainPivots<T> {
  const T* signs;  // null if there is none
  const PivotPolicy<T>* policy;

  HWY_INLINE T mended(Offset j, T pivot) const {
    if (HWY_LIKELY(signs == nullptr || signs[j] * pivot >= policy->threshold ||
                   !std::isfinite(pivot)))
      return pivot;
    policy->replaced->fetch_add(1, std::memory_order_relaxed);
    return signs[j] * policy->replacement;
  }
};

template <class T>
class StepRunner {
 public:
  StepRunner(const FactorContext<T>& context, const FactorStep& step)
      : context_(context),
        layout_(context.layout),
        step_(step),
        cluster_(context.structure.clusters[step.cluster]),
        places_(layout_.clusters[step.cluster]) {}

  void factor_cluster() {
    fill_cells(context_, layout_.fills[places_.fills]);
    shift_diagonal(0);
    expect_fill(context_, places_.fills + 1, desk_.upcoming);
    T* const cells = segment_cells(0);
    const auto run_tape = [&](auto pivots) SYMPLAN_LAMBDA {
      factor_tape(slice(context_.structure.batches, cluster_.batches), cells,
                  cluster_.pivots.size(), layout_.tape_targets.data() + places_.tape_targets,
                  pivots);
    };
    if (context_.policy.replaced == nullptr)
      run_tape(PlainPivots<T>{cells});
    else
      run_tape(pivots_from(0, 0));
    for (const symbolic::Front& front : slice(layout_.fronts, places_.fronts))
      factor_front(front, cells);
  }

  void subtract_from_tile() {
    assemble_tile();
    for (Index p = step_.strips.begin; p < step_.strips.end; ++p)
      subtract_strip<Write::add>(p, strip(step_.column_block));
  }

  void eliminate_tile() {
    assemble_tile();
    expect_fill(context_, places_.fills + tile() + 1, desk_.upcoming);
    if (step_.row_block + 1 < cluster_.tiling.blocks())
      expect_pieces(context_, tile_pieces() + 1, desk_.upcoming);
    const Panel<T> panel = strip(step_.column_block);
    PanelFactor factor(panel, segment_cells(step_.column_block) + panel.width,
                       pivots_from(step_.column_block, 0), desk_);
    if (step_.row_block == step_.column_block)
      return factor_square(factor, panel, step_.column_block, 0);
    if (context_.search != nullptr) read_choices(segment(step_.column_block).pivots);
    solve_slivers(factor, panel, slivers(step_.row_block));
  }

  void compute_update_tile() {
    const symbolic::Front& front = layout_.fronts[places_.fronts.begin];
    const Update<T> update = update_at(context_, front.update, divide_up(front.pivots, W));
    for (Index p = 0; p < step_.strips.end; ++p) {
      if (p + 1 == step_.strips.end) expect_pieces(context_, tile_pieces(), desk_.upcoming);
      if (p == 0)
        subtract_strip<Write::over>(p, update);
      else
        subtract_strip<Write::add>(p, update);
    }
    add_pieces(context_, tile_pieces(), update, desk_);
  }

 private:
  using Eliminator = PanelFactor<T, MendedPivots<T>>;
  static constexpr int W = kLanes<T>;

  const symbolic::Segment& segment(Index strip) const {
    return layout_.segments[places_.segments + strip];
  }
  T* segment_cells(Index strip) const { return context_.cells + segment(strip).start; }
  Panel<T> strip(Index index) const {
    return strip_of(context_.cells, layout_, cluster_.tiling, step_.cluster, index);
  }
  Range slivers(Index block) const { return cluster_.tiling.slivers(block, W); }
  Index tile() const { return cluster_.tiling.tile(step_.row_block, step_.column_block); }
  Index tile_pieces() const { return layout_.fronts[places_.fronts.begin].pieces + tile(); }

  HWY_INLINE MendedPivots<T> pivots_from(Index strip, Index first) const {
    const PivotPolicy<T>& policy = context_.policy;
    return {{segment_cells(strip) + first},
            policy.replaced ? policy.signs.expected + segment(strip).pivots.begin + first : nullptr,
            &policy};
  }

  void shift_diagonal(Index strip) {
    const Range pivots = segment(strip).pivots;
    T* const diagonal = segment_cells(strip);
    if (const T shift = context_.shift; shift != 0)
      for (Index j = 0; j < pivots.size(); ++j) diagonal[j] += shift;
    if (const T shift = context_.policy.signed_shift; shift != 0)
      for (Index j = 0; j < pivots.size(); ++j)
        diagonal[j] += shift * context_.policy.signs.expected[pivots.begin + j];
  }

  // The update matrix is written once, by the product, and only then gets its children's share.
  HWY_INLINE void factor_front(const symbolic::Front& front, T* cells) {
    const Panel<T> panel{cells + front.panel, front.pivots};
    const Range below{panel.end_of_pivots(), panel.end_of_pivots() + front.update.slivers};

    add_pieces(context_, front.pieces, panel, desk_);
    PanelFactor factor(panel, cells + cluster_.pivots.size() + front.first_pivot,
                       pivots_from(0, front.first_pivot), desk_);
    factor_square(factor, panel, 0, front.first_pivot);
    if (is_deferred(front.update)) return solve_slivers(factor, panel, below);

    const Update<T> update = update_at(context_, front.update, below.begin);
    in_groups<kTileSlivers>(below, [&]<int R>(Index s) SYMPLAN_LAMBDA {
      solve_group<R>(factor, panel, s);
      subtract_from<R, Write::over>(update, s, below, desk_, panel);
    });
    add_pieces(context_, front.pieces + 1, update, desk_);
  }

  // The panel begins at pivot `first` of a strip's segment.
  HWY_INLINE void factor_square(Eliminator& factor, const Panel<T>& panel, Index strip,
                                Index first) {
    if (context_.search == nullptr) return factor.factor_square();
    const Range all = segment(strip).pivots;
    const Range pivots{all.begin + first, all.begin + first + panel.width};
    T* const diagonal = segment_cells(strip) + first;
    moved_.clear();
    couplings_.clear();
    if (factor_square_with_pivoting(context_, pivots, panel.cells, diagonal, diagonal + all.size()))
      read_choices(pivots);
  }

  void read_choices(Range pivots) {
    moved_.find(context_.search->order + pivots.begin, pivots.size());
    couplings_.find(context_.search->couplings + pivots.begin, pivots.size());
  }

  template <int R>
  HWY_INLINE void solve_group(Eliminator& factor, const Panel<T>& panel, Index s) {
    if (HWY_UNLIKELY(!moved_.empty())) moved_.move(slivers_from(panel, s), R, desk_.cells);
    factor.template solve_slivers<R>(s);
    if (HWY_UNLIKELY(!couplings_.empty()))
      couplings_.add_product(desk_.slivers(), slivers_from(panel, s), R);
  }

  void solve_slivers(Eliminator& factor, const Panel<T>& panel, Range slivers) {
    in_groups<kTileSlivers>(
        slivers, [&]<int R>(Index s) SYMPLAN_LAMBDA { solve_group<R>(factor, panel, s); });
  }

  void assemble_tile() {
    if (!step_.assembles) return;
    fill_cells(context_, layout_.fills[places_.fills + tile()]);
    if (step_.row_block == step_.column_block) shift_diagonal(step_.column_block);
    add_pieces(context_, tile_pieces(), strip(step_.column_block), desk_);
  }

  template <Write Mode, class Target>
  void subtract_strip(Index index, const Target& target) {
    const Panel<T> panel = strip(index);
    subtract_panel<Mode>(target, slivers(step_.row_block), slivers(step_.column_block), panel,
                         segment_cells(index) + panel.width, desk_,
                         couplings_from(context_, segment(index).pivots.begin));
  }

  const FactorContext<T>& context_;
  const symbolic::Layout& layout_;
  const FactorStep& step_;
  const symbolic::Cluster& cluster_;
  const symbolic::ClusterLayout& places_;
  MovedColumns moved_;  // these two of the block at hand
  Couplings<T> couplings_;
  Desk<T> desk_;
};

}  // namespace

template <class T>
void run_factor_step(const FactorContext<T>& context, const FactorStep& step) {
  StepRunner<T> runner(context, step);
  switch (step.kind) {
    case FactorStep::Kind::join: return;
    case FactorStep::Kind::cluster: return runner.factor_cluster();
    case FactorStep::Kind::subtract: return runner.subtract_from_tile();
    case FactorStep::Kind::eliminate: return runner.eliminate_tile();
    case FactorStep::Kind::update_tile: return runner.compute_update_tile();
  }
}

template void run_factor_step(const FactorContext<double>&, const FactorStep&);
template void run_factor_step(const FactorContext<float>&, const FactorStep&);

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
