#include "symbolic/batch/layout.hpp"

#include <algorithm>
#include <cmath>

#include "symbolic/entries.hpp"

namespace symplan::symbolic {
namespace {

using Place = BatchLayout::Place;

// Beyond the level 2 cache, a group waits for its cells, and more so the larger it is.
constexpr double kCachedBytes = 512 << 10;
constexpr double kMostBytes = 16 << 20;

class LayoutBuilder {
 public:
  LayoutBuilder(const Analysis& analysis, int lanes)
      : analysis_(analysis),
        panels_(find_panels(analysis.tree)),
        pivot_of_column_(inverse_of(panels_.pivots.items)),
        panel_of_column_(analysis.tree.size()) {
    layout_.lanes = lanes;
    layout_.unknowns = gathered(analysis.tree.permutation, panels_.pivots.items);
    for (const Index pivot : inverse_of(layout_.unknowns))
      layout_.unknown_places.push_back(place(pivot));
    for_each_factor_column(graph_of(analysis.pattern, analysis.triangle), analysis.tree,
                           [&](Index, auto rows) { rows_.push_list(rows.subspan(1)); });
  }

  BatchLayout build() && {
    place_panels();
    for (Index panel = 0; panel < panels_.size(); ++panel) list_targets(rows_below(panel));
    place_entries();
    return std::move(layout_);
  }

 private:
  Place place(Offset cell) const { return static_cast<Place>(cell * layout_.lanes); }
  std::span<const Index> rows_below(Index panel) const {
    return rows_[panels_.pivots[panel].back()];
  }

  // The updates of a pivot gather where its reciprocal will be.
  Offset cell_of(Index row, Index column) const {
    if (row == column) return layout_.size() + pivot_of_column_[column];
    const Index panel = panel_of_column_[column];
    const auto in_panel = [&](Index j) {
      return pivot_of_column_[j] - panels_.pivots.starts[panel];
    };
    const Offset top = starts_[panel] + in_panel(column);
    if (panel_of_column_[row] == panel) return top + triangle_size(in_panel(row) - 1);
    const auto rows = rows_below(panel);
    const auto above = static_cast<Index>(std::ranges::lower_bound(rows, row) - rows.begin());
    return top + PanelShape{panels_.shapes[panel].width, above}.cells();
  }

  void place_panels() {
    starts_.push_back(2 * Offset{layout_.size()});
    for (Index panel = 0; panel < panels_.size(); ++panel) {
      const PanelShape shape = panels_.shapes[panel];
      starts_.push_back(starts_.back() + shape.cells());
      if (layout_.runs.empty() || layout_.runs.back().shape != shape)
        layout_.runs.push_back({shape, 0});
      ++layout_.runs.back().panels;
      for (const Index column : panels_.pivots[panel]) panel_of_column_[column] = panel;
      for (const Index row : rows_below(panel))
        layout_.rows.push_back(place(pivot_of_column_[row]));
    }
    layout_.factor_scalars = place(starts_.back());
  }

  void list_targets(std::span<const Index> rows) {
    layout_.updates += divide_up(count_of(rows), kColumnsPerUpdate);
    for (Index first = 0; first < count_of(rows); first += kColumnsPerUpdate)
      for (Index i = first; i < count_of(rows); ++i)
        for (Index j = first; j < std::min(first + kColumnsPerUpdate, i + 1); ++j)
          layout_.targets.push_back(place(cell_of(rows[i], rows[j])));
  }

  // Entries that are ignored all go to the first spare cell.
  void place_entries() {
    Offset spare = starts_.back();
    layout_.entry_places.assign(analysis_.pattern.entries(), place(spare++));
    const Lists<Entry> entries =
        entries_by_column(analysis_.pattern, analysis_.triangle, analysis_.tree.permutation);
    Array<Index> last_column(layout_.size(), kNone);
    for (Index column = 0; column < entries.size(); ++column)
      for (const auto [row, source] : entries[column]) {
        const Place target = place(row == column ? pivot_of_column_[row] : cell_of(row, column));
        const bool is_repeat = std::exchange(last_column[row], column) == column;
        layout_.entry_places[source] = is_repeat ? place(spare++) : target;
        if (is_repeat) layout_.repeats.push_back({layout_.entry_places[source], target});
      }
    for (const auto [lower, upper] : analysis_.mirrors.pairs) {
      layout_.entry_places[upper] = place(spare++);
      layout_.mirrors.push_back({layout_.entry_places[upper], layout_.entry_places[lower]});
    }
    layout_.assembly_scalars = place(spare);
  }

  const Analysis& analysis_;
  Panels panels_;
  Array<Index> pivot_of_column_, panel_of_column_;
  Lists<Index> rows_;     // below the diagonal of each column
  Array<Offset> starts_;  // of the panels, in cells
  BatchLayout layout_;
};

}  // namespace

double group_cost(const Analysis& analysis, int vector_bytes) {
  const auto entries = static_cast<double>(analysis.pattern.entries());
  const double bytes = vector_bytes * (static_cast<double>(analysis.tree.entries()) + entries) +
                       analysis.tree.flops();
  if (bytes > kMostBytes) return HUGE_VAL;
  double cycles = 200 + 2 * entries;
  for (const PanelShape shape : find_panels(analysis.tree).shapes) cycles += shape.cost();
  return cycles * (1 + 0.15 * std::log2(std::max(1.0, bytes / kCachedBytes)));
}

BatchLayout batch_layout(const Analysis& analysis, int lanes) {
  return LayoutBuilder(analysis, lanes).build();
}

}  // namespace symplan::symbolic
