#include "symbolic/layout.hpp"

#include "symbolic/addresses.hpp"
#include "symbolic/layout_parts.hpp"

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

Layout build_layout(const Input& input, const Structure& structure, const FactorProgram& program,
                    int lanes) {
  Layout layout;
  layout.lanes = lanes;
  for (const Cluster& cluster : structure.clusters) {
    layout.clusters.emplace_back().segments = count_of(layout.segments);
    add_segments(structure, cluster, layout);
  }
  plan_fills(input, structure, layout);
  plan_fronts(structure, program, layout);
  return layout;
}

}  // namespace symplan::symbolic
