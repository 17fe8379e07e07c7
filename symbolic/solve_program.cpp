#include "symbolic/solve_program.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

using SolveKind = SolveStep::Kind;

class SolveBuilder {
 public:
  SolveBuilder(const Structure& structure, Index unknowns_per_move)
      : structure_(structure), unknowns_per_move_(unknowns_per_move) {}

  SolveProgram build() {
    const Index clusters = count_of(structure_.clusters);
    if (clusters == 1 && !structure_.clusters[0].is_tiled()) {
      const Range rows = structure_.clusters[0].pivots;
      builder_.add({SolveKind::all, 0, rows}, 2 * (rows.size() + opening_cost(0)), {});
      return builder_.finish();
    }
    const Index loaded = join(add_moves(SolveKind::load, kNone));

    Array<Index> ends(clusters);
    for (Index cluster = 0; cluster < clusters; ++cluster) {
      Array<Index> earlier = gathered(ends, structure_.cluster_children[cluster]);
      if (earlier.empty()) earlier.push_back(loaded);
      const Index start =
          builder_.add({SolveKind::forward, cluster}, opening_cost(cluster), earlier);
      ends[cluster] = add_forward_tiles(cluster, start);
    }
    for (Index cluster = clusters - 1; cluster >= 0; --cluster) {
      const Index parent = structure_.clusters[cluster].parent;
      const Index start = builder_.add({SolveKind::backward, cluster}, opening_cost(cluster),
                                       {ends[parent == kNone ? cluster : parent]});
      ends[cluster] = add_backward_tiles(cluster, start);
    }

    add_moves(SolveKind::store, join(ends));
    return builder_.finish();
  }

 private:
  // A task that ends after all of these.
  Index join(std::span<const Index> tasks) {
    return tasks.size() == 1 ? tasks.front() : builder_.add({}, 0, tasks);
  }

  Array<Index> add_moves(SolveKind kind, Index earlier) {
    const Index unknowns = count_of(structure_.pivots.items);
    Array<Index> tasks;
    for (Range rows; rows.end < unknowns;) {
      rows = {rows.end, rows.end + std::min(unknowns_per_move_, unknowns - rows.end)};
      tasks.push_back(builder_.add({kind, 0, rows}, rows.size(), {earlier}));
    }
    return tasks;
  }

  double opening_cost(Index index) const {
    const Cluster& cluster = structure_.clusters[index];
    double cost = 0;
    for (const TapeBatch batch : slice(structure_.batches, cluster.batches))
      cost += batch.columns * cost::solve_tape_column(batch.rows) / 2;
    for (const Supernode node : slice(structure_.supernodes.nodes, cluster.fronts))
      cost += cluster.is_tiled() ? 2 * (node.pivots + node.rows) : node.solve_cost() / 2;
    return cost;
  }

  bool has_tiles_of_l(Index index) const {
    const Cluster& cluster = structure_.clusters[index];
    return cluster.is_tiled() && !structure_.is_kept(cluster);
  }

  Index add_tiles(const SolveStep& step, Index previous, Index needed) {
    const Tiling& tiling = structure_.clusters[step.cluster].tiling;
    double cells = 0;
    for (Index j = step.strips.begin; j < step.strips.end; ++j)
      for (Index i = std::max(j, step.rows.begin); i < step.rows.end; ++i)
        cells += tiling.size(i) * tiling.size(j) * (i == j ? 0.5 : 1);
    return builder_.add(step, cost::substitution(cells), {previous, needed});
  }

  // Each block of rows is one chain of tasks. A single strip is too little work to share.
  Index add_forward_tiles(Index cluster, Index start) {
    const Tiling& tiling = structure_.clusters[cluster].tiling;
    if (!has_tiles_of_l(cluster)) return start;
    if (tiling.strips() == 1)
      return add_tiles({SolveKind::forward_tiles, cluster, {0, tiling.blocks()}, {0, 1}}, start,
                       kNone);

    Array<Index> ends(tiling.blocks(), start);
    ends[0] = add_tiles({SolveKind::forward_tiles, cluster, {0, 1}, {0, 1}}, start, kNone);
    for (Index i = 1; i < tiling.blocks(); ++i)
      for_each_batch(std::min(i, tiling.strips()), [&](Range strips) {
        const Index needed = ends[strips.end - 1];
        if (strips.end == i && i < tiling.strips()) ++strips.end;  // on to the diagonal
        ends[i] =
            add_tiles({SolveKind::forward_tiles, cluster, {i, i + 1}, strips}, ends[i], needed);
      });
    return join(ends);
  }

  // Each strip is one chain of tasks, from its lowest tile up to the diagonal.
  Index add_backward_tiles(Index cluster, Index start) {
    const Tiling& tiling = structure_.clusters[cluster].tiling;
    if (!has_tiles_of_l(cluster)) return start;
    const Index strips = tiling.strips();
    Array<Index> ends(strips, start);
    for (Index j = strips - 1; j >= 0; --j) {
      const auto add = [&](Range rows, Index needed) {
        if (rows.begin == j + 1) rows.begin = j;  // on to the diagonal
        if (!rows.empty())
          ends[j] =
              add_tiles({SolveKind::backward_tiles, cluster, rows, {j, j + 1}}, ends[j], needed);
      };
      add({strips, tiling.blocks()}, kNone);
      for_each_batch(strips - 1 - j, [&](Range from_below) {
        add({strips - from_below.end, strips - from_below.begin}, ends[strips - from_below.end]);
      });
    }
    return ends[0];
  }

  const Structure& structure_;
  Index unknowns_per_move_;
  ProgramBuilder<SolveStep> builder_;
};

}  // namespace

SolveProgram build_solve_program(const Structure& structure, const Granularity& granularity) {
  return SolveBuilder(structure, granularity.unknowns_per_move).build();
}

}  // namespace symplan::symbolic
