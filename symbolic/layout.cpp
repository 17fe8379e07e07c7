#include "symbolic/layout.hpp"

#include "symbolic/addresses.hpp"
#include "symbolic/layout_parts.hpp"
#include "symbolic/threads.hpp"

namespace symplan::symbolic {
namespace {

void add_segments(const Structure& structure, const Cluster& cluster, Layout& layout) {
  const int lanes = layout.lanes;
  const auto add = [&](Range pivots, Offset tape_cells, Index panels) {
    const Index begin = round_up(2 * pivots.size() + static_cast<Index>(tape_cells), lanes);
    layout.segments.push_back({0, pivots, {begin, begin + panels}});
  };

  if (cluster.is_tiled()) {
    const Tiling& tiling = cluster.tiling;
    const Index height = tiling.slivers(tiling.blocks() - 1, lanes).end * lanes;
    for (Index strip = 0; strip < tiling.strips(); ++strip) {
      const Index left = tiling.first_row(strip, lanes);
      const Index first = cluster.pivots.begin + left;
      add({first, first + tiling.size(strip)}, 0, (height - left) * tiling.size(strip));
    }
    return;
  }
  Index panels = 0;
  for (const Supernode front : slice(structure.supernodes.nodes, cluster.fronts))
    panels += panel_cells(front.pivots, front.rows, lanes);
  add(cluster.pivots,
      structure.rows.starts[cluster.tape.end] - structure.rows.starts[cluster.tape.begin], panels);
}

}  // namespace

Layout build_layout(const Lists<Entry>& entries, const Structure& structure,
                    const FactorProgram& program, int lanes, int workers) {
  Layout layout;
  layout.lanes = lanes;
  for (const Cluster& cluster : structure.clusters) {
    layout.clusters.emplace_back().segments = count_of(layout.segments);
    add_segments(structure, cluster, layout);
  }
  Array<Index> deferred_segments;
  side_by_side(
      workers, [&] { plan_fills(entries, structure, layout); },
      [&] { deferred_segments = plan_fronts(structure, program, layout); });
  for (Index k = 0; k < count_of(deferred_segments); ++k) {
    const Offset start = layout.segments[deferred_segments[k]].start;
    layout.deferred[k].rows += start;
    layout.deferred[k].reciprocals += start;
  }
  return layout;
}

}  // namespace symplan::symbolic
