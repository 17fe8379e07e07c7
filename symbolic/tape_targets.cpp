#include "symbolic/tape_targets.hpp"

#include <array>
#include <cstring>

namespace symplan::symbolic {
namespace {

Index targets_of_tape(const Structure& structure, const Cluster& cluster) {
  Offset targets = 0;
  for (const TapeBatch batch : slice(structure.batches, cluster.batches))
    targets += batch.columns * triangle_size(batch.rows);
  return static_cast<Index>(targets);
}

// A tape column, and where its cells and its targets are.
struct TapeColumn {
  std::span<const Index> rows;
  Index diagonal, first_cell;
  const Local* targets;
};

// Both triangles of targets are stored column by column.
template <Index Rows>
inline void inherit(const TapeColumn& parent, const Index* rows, Local* targets) {
  *targets++ = static_cast<Local>(parent.diagonal);
  if (count_of(parent.rows) == Rows - 1) {  // all of them, as in a block
    for (Index place = 0; place < Rows - 1; ++place)
      *targets++ = static_cast<Local>(parent.first_cell + place);
    std::memcpy(targets, parent.targets, triangle_size(Rows - 1) * sizeof(Local));
    return;
  }
  std::array<Index, Rows> places{};  // of the rows among the parent's
  for (Index i = 1, place = 0; i < Rows; ++i, ++place) {
    while (parent.rows[place] != rows[i]) ++place;
    places[i] = place;
    *targets++ = static_cast<Local>(parent.first_cell + place);
  }
#pragma GCC unroll 12
  for (Index j = 1; j < Rows; ++j) {
    // The parent's column of targets for row j, indexed by the parent's rows.
    const Local* const column =
        parent.targets + places[j] * (2 * count_of(parent.rows) - places[j] - 1) / 2;
#pragma GCC unroll 12
    for (Index i = j; i < Rows; ++i) *targets++ = column[places[i]];
  }
}

// One cluster's tape, which is taken from its end.
struct TapeWalk {
  const Structure& structure;
  const Cluster& cluster;
  Local* targets;
  Local* first_targets;  // by place on the tape
  Index done;            // the first node that has its targets
  Index first_target;    // of that node

  TapeColumn column(Index node) const {
    const Lists<Index>& rows = structure.rows;
    const Index first = cluster.tape.begin;
    return {rows[node], tape_diagonal_cell(cluster, node - first),
            static_cast<Index>(2 * cluster.pivots.size() + rows.starts[node] - rows.starts[first]),
            targets + first_targets[node - first]};
  }
};

template <Index Rows>
void inherit_batch(TapeWalk& shared, Index columns) {
  const TapeWalk walk = shared;
  const Range tape = walk.cluster.tape;
  const Index* rows = walk.structure.rows.items.data() + walk.structure.rows.starts[walk.done];
  Index first = walk.first_target;
  for (Index node = walk.done - 1; node >= walk.done - columns; --node) {
    rows -= Rows;
    first -= triangle_size(Rows);
    walk.first_targets[node - tape.begin] = static_cast<Local>(first);
    if constexpr (Rows > 0)
      if (const Index parent = walk.structure.supernodes.parents[node]; parent < tape.end)
        inherit<Rows>(walk.column(parent), rows, walk.targets + first);
  }
  shared.done -= columns;
  shared.first_target = first;
}

template <Index... Rows>
constexpr auto inherit_by_rows(std::integer_sequence<Index, Rows...> /*unused*/) {
  return std::array{&inherit_batch<Rows>...};
}

}  // namespace

Lists<TapeProduct> products_of_tape_roots(const Structure& structure, Layout& layout) {
  const Lists<Index>& rows = structure.rows;
  struct Root {
    Index node, cluster;
    Local targets;
  };
  Array<Root> roots;
  Offset all_targets = 0;
  for (Index cluster = 0; cluster < count_of(structure.clusters); ++cluster) {
    layout.clusters[cluster].tape_targets = all_targets;
    const Range tape = structure.clusters[cluster].tape;
    Index targets = 0, node = tape.begin;
    for (const TapeBatch batch : slice(structure.batches, structure.clusters[cluster].batches)) {
      const auto each = static_cast<Index>(triangle_size(batch.rows));
      for (const Index end = node + batch.columns; node < end; ++node, targets += each)
        if (structure.supernodes.parents[node] >= tape.end)
          roots.push_back({node, cluster, static_cast<Local>(targets)});
    }
    all_targets += targets;
  }
  layout.tape_targets.resize(all_targets);

  return collect_lists<TapeProduct>(count_of(structure.pivots.items), [&](auto emit) {
    for (auto [node, cluster, targets] : roots)
      for (Offset at = rows.starts[node], end = rows.starts[node + 1]; at < end; ++at) {
        emit(rows.items[at], TapeProduct{at, cluster, targets, static_cast<Local>(end - at)});
        targets += end - at;
      }
  });
}

void inherit_tape_targets(const Structure& structure, Layout& layout) {
  static constexpr auto kInherit =
      inherit_by_rows(std::make_integer_sequence<Index, kLongestTapeColumn + 1>());
  Array<Local> first_targets;
  for (Index index = 0; index < count_of(structure.clusters); ++index) {
    const Cluster& cluster = structure.clusters[index];
    first_targets.resize(cluster.tape.size());
    TapeWalk walk{.structure = structure,
                  .cluster = cluster,
                  .targets = layout.tape_targets.data() + layout.clusters[index].tape_targets,
                  .first_targets = first_targets.data(),
                  .done = cluster.tape.end,
                  .first_target = targets_of_tape(structure, cluster)};
    for (Index batch = cluster.batches.end - 1; batch >= cluster.batches.begin; --batch)
      kInherit[structure.batches[batch].rows](walk, structure.batches[batch].columns);
  }
}

}  // namespace symplan::symbolic
