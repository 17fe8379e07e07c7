#include <algorithm>

#include "symbolic/addresses.hpp"
#include "symbolic/layout_parts.hpp"

namespace symplan::symbolic {
namespace {

struct Entry {
  Index row, source;
};

// The lower triangle of P A P^T.
Lists<Entry> entries_by_column(const Input& input) {
  const std::vector<Index> column_of = inverse_of(input.permutation);
  return collect_lists<Entry>(input.pattern.rows(), [&](auto emit) {
    input.pattern.for_each_entry([&](Index row, Index column, Index source) {
      if (!supplies_value(input.triangle, row, column)) return;
      const auto [left, below] = std::minmax(column_of[row], column_of[column]);
      emit(left, Entry{below, source});
    });
  });
}

// One column of the outer product of a tape column.
struct Product {
  Index cluster;
  Index tape_node;
  Local targets;  // from the cluster's first
  Local skipped;  // the tape column's rows that lie above this column
};

// Also sizes the list of targets.
Lists<Product> products_by_column(const Structure& structure, Layout& layout) {
  Offset all_targets = 0;
  auto products = collect_lists<Product>(count_of(structure.pivots.items), [&](auto emit) {
    all_targets = 0;
    for (Index cluster = 0; cluster < count_of(structure.clusters); ++cluster) {
      layout.clusters[cluster].tape_targets = all_targets;
      const Range tape = structure.clusters[cluster].tape;
      Local targets = 0;
      for (Index node = tape.begin; node < tape.end; ++node) {
        const auto rows = structure.rows[node];
        for (Index skipped = 0; skipped < count_of(rows); ++skipped) {
          emit(rows[skipped], Product{cluster, node, targets, static_cast<Local>(skipped)});
          targets += count_of(rows) - skipped;
        }
      }
      all_targets += targets;
    }
  });
  layout.tape_targets.resize(all_targets);
  return products;
}

class FillPlanner {
 public:
  FillPlanner(const Input& input, const Structure& structure, Layout& layout)
      : structure_(structure),
        layout_(layout),
        entries_(entries_by_column(input)),
        products_(products_by_column(structure, layout)),
        rows_(structure, layout.lanes),
        spilled_(structure.pivots.items.size()) {
    for (const Segment& segment : layout.segments) segment_sizes_.push_back(segment.panels.end);
    layout.input_sources.reserve(entries_.items.size());
    layout.input_targets.reserve(entries_.items.size());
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
    Index start = 0;  // in the segment
    std::vector<Index> sources;
    std::vector<Local> targets;
    std::vector<Spill> spills;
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
    for (const Entry entry : entries_[column]) {
      const Index cell = entry.row == column ? cells.pivot : cells.cell(rows_[entry.row]);
      OpenFill& fill = fill_of(cell);
      fill.sources.push_back(entry.source);
      fill.targets.push_back(static_cast<Local>(cell - fill.start));
    }
  }

  void route_products(Index column, const ColumnCells& cells, Index pivots) {
    // The tape sums a diagonal in the cell that will hold its reciprocal.
    const bool on_tape = cells.pivot < structure_.clusters[cluster_].tape.size();
    const Index diagonal = on_tape ? pivots + cells.pivot : cells.cell(rows_[column]);
    for (const Product& product : products_[column]) {
      Offset target = layout_.clusters[product.cluster].tape_targets + product.targets;
      for (const Index row : structure_.rows[product.tape_node].subspan(product.skipped)) {
        const Index cell = row == column ? diagonal : cells.cell(rows_[row]);
        layout_.tape_targets[target++] = product.cluster == cluster_
                                             ? static_cast<Local>(cell)
                                             : spill_cell(product.cluster, row, column, cell);
      }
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

  template <class T>
  static Extent move_to_end(std::vector<T>& items, Array<T>& all) {
    const Offset begin = std::ssize(all);
    all.insert(all.end(), items.begin(), items.end());
    items.clear();
    return {begin, std::ssize(all)};
  }

  void close_fills(Index segment) {
    for (OpenFill& fill : open_) {
      move_to_end(fill.targets, layout_.input_targets);
      layout_.fills.push_back({fill.start, 0, move_to_end(fill.sources, layout_.input_sources),
                               move_to_end(fill.spills, layout_.spills)});
      segment_of_fill_.push_back(segment);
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
  Lists<Entry> entries_;
  Lists<Product> products_;
  LocalRows rows_;
  Index cluster_ = 0;
  std::vector<OpenFill> open_;
  std::vector<Spilled> spilled_;  // by row
  std::vector<Index> segment_sizes_;
  std::vector<Index> segment_of_fill_;
};

}  // namespace

void plan_fills(const Input& input, const Structure& structure, Layout& layout) {
  FillPlanner(input, structure, layout).plan();
}

}  // namespace symplan::symbolic
