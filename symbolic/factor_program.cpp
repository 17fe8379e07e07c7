#include "symbolic/factor_program.hpp"

#include <algorithm>

#include "symbolic/update_pool.hpp"

namespace symplan::symbolic {
namespace {

using FactorKind = FactorStep::Kind;
using Builder = ProgramBuilder<FactorStep>;

// Memory is reused once its reader lies this far back in the serial order. The work in between may
// run at once, so a longer window gives more parallelism and takes more memory.
double reuse_window(double total_cost, const Granularity& granularity) {
  constexpr double kWindowsInAll = 12;
  constexpr double kLongestWindow = 4e9;
  return std::clamp(total_cost / kWindowsInAll, granularity.shortest_reuse_window, kLongestWindow);
}

// Left-looking by tiles: a tile is assembled, takes the products of the strips to its left, and
// is eliminated. Returns the task that ends the front.
Index add_tiled_front(const Structure& structure, Index cluster, Index start, Builder& builder) {
  const Tiling& tiling = structure.clusters[cluster].tiling;
  const auto pivots = structure.pivots[structure.clusters[cluster].fronts.begin];
  Array<Index> finished(tiling.tiles());
  Array<Index> ends;

  const bool is_deferred = structure.is_deferred[structure.clusters[cluster].fronts.begin];
  const Index column_blocks = is_deferred ? tiling.strips() : tiling.blocks();
  for (Index j = 0; j < column_blocks; ++j) {
    for (Index i = j; i < tiling.blocks(); ++i) {
      const double cells = tiling.size(i) * tiling.size(j) * (i == j ? 0.5 : 1);
      const bool in_factor = j < tiling.strips();
      FactorStep step{.assembles = true,
                      .cluster = cluster,
                      .first_column = in_factor ? pivots[tiling.first_row(j, 1)] : pivots.back(),
                      .row_block = i,
                      .column_block = j};
      Index task = start;
      const auto add = [&](FactorKind kind, double depth, Index needed, Index also_needed) {
        step.kind = kind;
        const double assembly = step.assembles ? 2 * cost::assembly(cells) : 0;
        task = builder.add(step, assembly + cost::product(cells, 1, depth),
                           {task, needed, also_needed});
        step.assembles = false;
      };
      const auto add_products = [&](FactorKind kind, Range strips) {
        step.strips = strips;
        const Index last = strips.end - 1;
        add(kind, (strips.size() - 1) * tiling.size(0) + tiling.size(last),
            finished[tiling.tile(i, last)], finished[tiling.tile(j, last)]);
      };

      if (in_factor) {
        for_each_batch(j, [&](Range strips) { add_products(FactorKind::subtract, strips); });
        add(FactorKind::eliminate, tiling.size(j) / 2.0,
            i == j ? kNone : finished[tiling.tile(j, j)], kNone);
      } else {
        add_products(FactorKind::update_tile, {0, tiling.strips()});
      }
      finished[tiling.tile(i, j)] = task;
      if (j >= std::min(tiling.strips(), column_blocks - 1)) ends.push_back(task);
    }
  }
  return builder.add({}, 0, ends);
}

// Each tile is assembled, and takes the products of no strips.
Index add_kept_front(const Structure& structure, Index cluster, Index start, Builder& builder) {
  const Tiling& tiling = structure.clusters[cluster].tiling;
  const Index first_column = structure.pivots[structure.clusters[cluster].fronts.begin].front();
  Array<Index> ends;
  for (Index j = 0; j < tiling.strips(); ++j)
    for (Index i = j; i < tiling.strips(); ++i)
      ends.push_back(builder.add({FactorKind::subtract, true, cluster, first_column, i, j},
                                 2 * cost::assembly(tiling.size(i) * tiling.size(j)), {start}));
  return builder.add({}, 0, ends);
}

Index add_cluster(const Structure& structure, Index index, double cost,
                  std::span<const Index> earlier, Builder& builder) {
  const Cluster& cluster = structure.clusters[index];
  if (structure.is_kept(cluster))
    return add_kept_front(structure, index, builder.add({}, 0, earlier), builder);
  if (cluster.is_tiled())
    return add_tiled_front(structure, index, builder.add({}, 0, earlier), builder);
  const auto pivots = slice(structure.pivots.items, cluster.pivots);
  return builder.add({.kind = FactorKind::cluster,
                      .cluster = index,
                      .first_column = *std::min_element(pivots.begin(), pivots.end())},
                     cost, earlier);
}

// result[c] is the cost of the clusters before c.
Array<double> cumulative_costs(const Structure& structure) {
  Array<double> result(structure.clusters.size() + 1);
  double sum = 0;
  for (Index index = 0; index < count_of(structure.clusters); ++index) {
    const Cluster& cluster = structure.clusters[index];
    for (const TapeBatch batch : slice(structure.batches, cluster.batches))
      sum += batch.columns * cost::factor_tape_column(batch.rows);
    for (const Supernode front : slice(structure.supernodes.nodes, cluster.fronts))
      sum += front.factor_cost();
    result[index + 1] = sum;
  }
  return result;
}

}  // namespace

FactorProgram build_factor_program(const Structure& structure, const Granularity& granularity) {
  const Index clusters = count_of(structure.clusters);
  const Array<double> cost_before = cumulative_costs(structure);
  const double window = reuse_window(cost_before.back(), granularity);

  Builder builder;
  UpdatePool pool;
  Array<Offset> places(clusters), sizes(clusters);
  Array<Index> last_task(clusters), first_descendant(clusters);
  std::vector<Index> waits;
  Index long_finished = 0;
  for (Index cluster = 0; cluster < clusters; ++cluster) {
    const auto children = structure.cluster_children[cluster];
    first_descendant[cluster] = children.empty() ? cluster : first_descendant[children.front()];
    while (cost_before[long_finished + 1] + window < cost_before[cluster]) ++long_finished;

    structure.for_each_front_handed_up(structure.clusters[cluster], [&](Index node) {
      sizes[cluster] += update_cells(structure.rows.length(node), kMostLanes);
    });
    waits.assign(children.begin(), children.end());
    places[cluster] =
        pool.acquire(sizes[cluster], long_finished, {first_descendant[cluster], cluster}, waits);
    for (const Index child : children)
      pool.release({places[child], places[child] + sizes[child]}, cluster);

    last_task[cluster] =
        add_cluster(structure, cluster, cost_before[cluster + 1] - cost_before[cluster],
                    gathered(last_task, waits), builder);
  }
  return {builder.finish(), std::move(places), pool.size()};
}

}  // namespace symplan::symbolic
