#include <algorithm>

#include "symbolic/addresses.hpp"
#include "symbolic/layout_parts.hpp"

namespace symplan::symbolic {
namespace {

// One column of the outer product of a tape column.
struct Product {
  Offset rows;  // the tape column's, from this column's own on
  Index cluster;
  Local targets;  // from the cluster's first
  Local length;
};

// Also sizes the list of targets.
Lists<Product> products_by_column(const Structure& structure, Layout& layout) {
  Offset all_targets = 0;
  bool is_counting = true;
  auto products = collect_lists<Product>(count_of(structure.pivots.items), [&](auto emit) {
    const Lists<Index>& rows = structure.rows;
    for (Index cluster = 0; cluster < count_of(structure.clusters); ++cluster) {
      const Range tape = structure.clusters[cluster].tape;
      if (is_counting) {
        for (const Index row :
             slice(rows.items, Extent{rows.starts[tape.begin], rows.starts[tape.end]}))
          emit(row, Product{});
        continue;
      }
      layout.clusters[cluster].tape_targets = all_targets;
      Local targets = 0;
      for (Index node = tape.begin; node < tape.end; ++node)
        for (Offset at = rows.starts[node], end = rows.starts[node + 1]; at < end; ++at) {
          emit(rows.items[at], Product{at, cluster, targets, static_cast<Local>(end - at)});
          targets += end - at;
        }
      all_targets += targets;
    }
    is_counting = false;
  });
  layout.tape_targets.resize(all_targets);
  return products;
}

class FillPlanner {
 public:
  FillPlanner(const Lists<Entry>& entries, const Structure& structure, Layout& layout)
      : structure_(structure),
        layout_(layout),
        entries_(entries),
        products_(products_by_column(structure, layout)),
        rows_(structure, layout.lanes),
        spilled_(structure.pivots.items.size()) {
    for (const Segment& segment : layout.segments) segment_sizes_.push_back(segment.panels.end);

    layout.input_sources.resize(entries.items.size());
    layout.input_targets.resize(entries.items.size());
  }

  void plan() {
    for (cluster_ = 0; cluster_ < count_of(structure_.clusters); ++cluster_) {
      layout_.clusters[cluster_].fills = count_of(layout_.fills);
      for_each_stored_column(structure_, layout_, cluster_, rows_,
                             [&](Index column, const ColumnCells& cells) {
                               const Index pivots = layout_.segments[cells.segment].pivots.size();
                               if (cells.pivot == 0) open_fills(cells.segment);
                               route_entries(column, cells);
                               route_products(column, cells, pivots);
                               if (cells.pivot == pivots - 1) close_fills(cells.segment);
                             });
    }
    place_segments();
  }

 private:
  struct OpenFill {
    Index start = 0;                        // in the segment
    Array<std::pair<Index, Local>> inputs;  // but the first fill's go straight to the layout
    Array<Spill> spills;
  };

  // The cell in which a cluster sums its products for one entry of another's column.
  struct Spilled {
    Index cluster = kNone, column = kNone;
    Local cell = 0;
  };

  // One fill for each tile of a strip, or one for the whole of another segment.
  void open_fills(Index index) {
    const Segment& segment = layout_.segments[index];
    const Tiling& tiling = structure_.clusters[cluster_].tiling;
    const Index strip = index - layout_.clusters[cluster_].segments;
    open_.resize(std::max(1, tiling.blocks() - strip));
    for (Index below = 1; below < count_of(open_); ++below) {
      const Index rows_above =
          tiling.first_row(strip + below, layout_.lanes) - tiling.first_row(strip, layout_.lanes);
      open_[below].start = segment.panels.begin + rows_above * segment.pivots.size();
    }
  }

  OpenFill& fill_of(Index cell) {
    return *std::prev(std::partition_point(open_.begin() + 1, open_.end(),
                                           [&](const OpenFill& f) { return f.start <= cell; }));
  }

  void route_entries(Index column, const ColumnCells& cells) {
    const Index in_first_fill = open_.size() > 1 ? open_[1].start : kMaxIndex;
    const ColumnCells stored = cells;
    Index* const sources = layout_.input_sources.data();
    Local* const targets = layout_.input_targets.data();
    Offset next = next_input_;
    for (const Entry entry : entries_[column]) {
      const Index cell = select(entry.row == column, stored.pivot, stored.cell(rows_[entry.row]));
      if (cell < in_first_fill) {
        sources[next] = entry.source;
        targets[next++] = static_cast<Local>(cell);
      } else {
        OpenFill& fill = fill_of(cell);
        fill.inputs.emplace_back(entry.source, cell - fill.start);
      }
    }
    next_input_ = next;
  }

  void route_products(Index column, const ColumnCells& cells, Index pivots) {
    const auto products = products_[column];
    if (products.empty()) return;
    // The tape sums a diagonal in the cell that will hold its reciprocal.
    const bool on_tape = cells.pivot < structure_.clusters[cluster_].tape.size();
    const Index diagonal = on_tape ? pivots + cells.pivot : cells.cell(rows_[column]);
    const ColumnCells stored = cells;
    for (const Product& product : products) {
      Local* const targets =
          &layout_.tape_targets[layout_.clusters[product.cluster].tape_targets + product.targets];
      const Index* const rows = &structure_.rows.items[product.rows];
      const auto route = [&](auto place) {
        targets[0] = place(column, diagonal);
        for (Index k = 1; k < product.length; ++k)
          targets[k] = place(rows[k], stored.cell(rows_[rows[k]]));
      };
      if (product.cluster == cluster_)
        route([](Index /*row*/, Index cell) { return static_cast<Local>(cell); });
      else
        route(
            [&](Index row, Index cell) { return spill_cell(product.cluster, row, column, cell); });
    }
  }

  Local spill_cell(Index source, Index row, Index column, Index cell) {
    Spilled& spilled = spilled_[row];
    if (spilled.cluster != source || spilled.column != column) {
      const Index segment = layout_.clusters[source].segments;
      spilled = {source, column, static_cast<Local>(segment_sizes_[segment]++)};
      OpenFill& fill = fill_of(cell);
      fill.spills.push_back({segment, spilled.cell, static_cast<Local>(cell - fill.start)});
    }
    return spilled.cell;
  }

  void close_fills(Index segment) {
    for (OpenFill& fill : open_) {
      for (const auto& [source, target] : fill.inputs) {
        layout_.input_sources[next_input_] = source;
        layout_.input_targets[next_input_++] = target;
      }
      layout_.spills.insert(layout_.spills.end(), fill.spills.begin(), fill.spills.end());
      const Fill last = layout_.fills.empty() ? Fill() : layout_.fills.back();
      layout_.fills.push_back({fill.start,
                               0,
                               {last.inputs.end, next_input_},
                               {last.spills.end, std::ssize(layout_.spills)}});
      segment_of_fill_.push_back(segment);
      fill.inputs.clear();
      fill.spills.clear();
    }
  }

  // Only now is it known how much each segment spills.
  void place_segments() {
    for (Index segment = 0; segment < count_of(layout_.segments); ++segment) {
      layout_.segments[segment].start = layout_.cells;
      layout_.cells += round_up(segment_sizes_[segment], kMostLanes);
    }
    Offset end = layout_.cells;
    for (Index index = count_of(layout_.fills) - 1; index >= 0; --index) {
      Fill& fill = layout_.fills[index];
      fill.start += layout_.segments[segment_of_fill_[index]].start;
      fill.size = static_cast<Index>(std::exchange(end, fill.start) - fill.start);
    }
  }

  const Structure& structure_;
  Layout& layout_;
  const Lists<Entry>& entries_;
  Lists<Product> products_;
  LocalRows rows_;
  Index cluster_ = 0;
  Offset next_input_ = 0;
  Array<OpenFill> open_;
  Array<Spilled> spilled_;  // by row
  Array<Index> segment_sizes_;
  Array<Index> segment_of_fill_;
};

}  // namespace

void plan_fills(const Lists<Entry>& entries, const Structure& structure, Layout& layout) {
  FillPlanner(entries, structure, layout).plan();
}

}  // namespace symplan::symbolic
