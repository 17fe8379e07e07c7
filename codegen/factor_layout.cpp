#include "codegen/factor_layout.hpp"

#include <algorithm>

#include "symbolic/forest.hpp"

namespace symplan::codegen {
namespace {

Index place_in(std::span<const Index> sorted, Index value) {
  return static_cast<Index>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

}  // namespace

FactorLayout::FactorLayout(const FactorPattern& pattern, int longest_tape_column) {
  assign_slots(pattern.tree, longest_tape_column);

  const Array<Index> column_of = symbolic::inverse_of(pattern.tree.permutation);
  const Array<Index> slot_of_column = symbolic::gathered(slot_of, pattern.tree.permutation);
  const Index tape_size = std::accumulate(batches.sizes.begin(), batches.sizes.end(), 0);
  Lists<Index> grouped;
  for (Index slot = 0; slot < slots(); ++slot) {
    if (slot >= tape_size && slot < first_grouped) continue;
    Lists<Index>& lists = slot < tape_size ? tape : grouped;
    if (unknowns[slot] != kNone)
      for (const Index row : pattern.rows[column_of[unknowns[slot]]])
        lists.items.push_back(slot_of_column[row]);
    lists.close_list();
  }
  find_tiles(grouped);
  find_updates();
}

// Slots respect the tree, and a column's rows lie on one path of it, so they stay ascending.
void FactorLayout::assign_slots(const symbolic::EliminationTree& tree, int longest_tape_column) {
  const symbolic::Supernodes supernodes =
      symbolic::find_supernodes(tree, {.longest_tape_column = longest_tape_column});
  const Lists<Index> columns = symbolic::members_of(supernodes.node_of_column, supernodes.size());
  const Array<Index> levels = symbolic::levels_of(tree.parents);

  Array<Index> on_tape;
  for (Index node = 0; node < supernodes.size(); ++node)
    if (supernodes.nodes[node].on_tape) on_tape.push_back(columns[node].front());
  sort_into_batches(on_tape, [&](Index j) { return std::pair(levels[j], tree.counts[j]); });
  for (const Index column : on_tape) {
    unknowns.push_back(tree.permutation[column]);
    batches.append(tree.counts[column] - 1);
  }

  const auto finish_group = [&] { unknowns.resize(symbolic::round_up(slots(), kSide), kNone); };
  if (slots() < tree.size()) finish_group();
  first_grouped = slots();
  Index awaited = kNone;  // the last front's parent, which has all its rows and may share a group
  for (Index node = 0; node < supernodes.size(); ++node) {
    if (supernodes.nodes[node].on_tape) continue;
    if (node != awaited) finish_group();
    for (const Index column : columns[node]) unknowns.push_back(tree.permutation[column]);
    awaited = supernodes.parents[node];
  }
  if (slots() > first_grouped) finish_group();

  slot_of.resize(tree.size());
  for (Index slot = 0; slot < slots(); ++slot)
    if (unknowns[slot] != kNone) slot_of[unknowns[slot]] = slot;
}

void FactorLayout::find_tiles(const Lists<Index>& rows_by_slot) {
  Array<Index> last_met_in(rows_by_slot.size() / kSide, kNone);
  for (Index group = 0; group < count_of(last_met_in); ++group) {
    const auto meet = [&](Index below) {
      if (std::exchange(last_met_in[below], group) != group) tiles.items.push_back(below);
    };
    meet(group);
    for (int lane = 0; lane < kSide; ++lane)
      for (const Index row : rows_by_slot[kSide * group + lane])
        meet((row - first_grouped) / kSide);
    std::sort(tiles.items.begin() + tiles.starts.back(), tiles.items.end());
    tiles.close_list();
  }
}

void FactorLayout::find_updates() {
  std::vector<std::vector<TileUpdate>> found(groups());
  for (Index source = 0; source < groups(); ++source) {
    const auto own = tiles[source], before = tiles[std::max(source - 1, 0)];
    const auto shared =
        source == 0
            ? 0
            : std::mismatch(own.rbegin(), own.rend(), before.rbegin(), before.rend()).first -
                  own.rbegin();
    for (Index height = 1; height < count_of(own); ++height) {
      std::vector<TileUpdate>& list = found[own[own.size() - height]];
      if (height <= shared && source - list.back().first < kWidestUpdate)
        list.back().last = source;
      else
        list.push_back({source, source, height});
    }
  }
  for (const std::vector<TileUpdate>& list : found) updates.push_list(list);
}

Offset FactorLayout::tile(Index rows, Index columns) const {
  const Index place = place_in(tiles[columns], rows);
  const bool exists = place < tiles.length(columns) && tiles[columns][place] == rows;
  return exists ? tiles.starts[columns] + place : tile_count();
}

Offset FactorLayout::cell(Index row, Index column) const {
  if (row == column) return pivots() + row;
  if (column < tape.size())
    return first_tape_cell() + tape.starts[column] + place_in(tape[column], row);
  const Offset number = tile((row - first_grouped) / kSide, (column - first_grouped) / kSide);
  return first_tile() + kTileCells * number + kSide * (column % kSide) + row % kSide;
}

}  // namespace symplan::codegen
