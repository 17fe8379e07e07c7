#include <algorithm>

#include "symbolic/addresses.hpp"
#include "symbolic/layout_parts.hpp"
#include "symbolic/tape_targets.hpp"

namespace symplan::symbolic {
namespace {

class FillPlanner {
 public:
  FillPlanner(const Lists<Entry>& entries, const Structure& structure, Layout& layout)
      : structure_(structure),
        layout_(layout),
        entries_(entries),
        products_(products_of_tape_roots(structure, layout)),
        offsets_(structure.pivots.items.size()),
        spilled_(structure.clusters.size() > 1 ? structure.pivots.items.size() : 0) {
    for (const Segment& segment : layout.segments) segment_sizes_.push_back(segment.panels.end);

    layout.input_sources.resize(entries.items.size());
    layout.input_targets.resize(entries.items.size());
  }

  void plan() {
    for (cluster_ = 0; cluster_ < count_of(structure_.clusters); ++cluster_) {
      layout_.clusters[cluster_].fills = count_of(layout_.fills);
      if (structure_.clusters[cluster_].is_tiled())
        plan_tiles();
      else
        plan_whole_cluster();
    }
    place_segments();
  }

 private:
  struct OpenFill {
    Index start = 0;  // in the segment
    Offset next_input = 0;
    Array<Spill> spills;
  };

  // A row of the present strip.
  struct TiledRow {
    Index fill, inputs;
  };

  // The cell in which a cluster sums its products for one entry of another's column.
  struct Spilled {
    Index cluster = kNone, column = kNone;
    Local cell = 0;
  };

  Offset inputs_so_far() const {
    return layout_.fills.empty() ? 0 : layout_.fills.back().inputs.end;
  }

  // Sets the offsets for a panel of `width` columns, which begins at one of a front's pivots.
  void enter_panel(Index node, Index first_pivot, Index width) {
    const Index last_lane = layout_.lanes - 1;
    Index place = 0;
    for (const auto rows : {structure_.pivots[node].subspan(first_pivot), structure_.rows[node]}) {
      for (const Index row : rows) {
        offsets_[row] = (place & ~last_lane) * width + (place & last_lane);
        ++place;
      }
      place = (place + last_lane) & ~last_lane;
    }
  }

  // a_jj has a cell of its own, apart from the one in which the products for it are summed.
  template <class AddInputs>
  void route_column(Index column, Index origin, Index pivot, AddInputs add_inputs) {
    const Index diagonal = std::exchange(offsets_[column], pivot - origin);
    add_inputs(entries_[column], origin);
    offsets_[column] = diagonal;
    if (!products_[column].empty()) route_products(column, origin);
  }

  void plan_whole_cluster() {
    const Cluster cluster = structure_.clusters[cluster_];
    const Index segment = layout_.clusters[cluster_].segments, lanes = layout_.lanes;
    open_.resize(1);
    Index* const offsets = offsets_.data();
    Index* const sources = layout_.input_sources.data();
    Local* const targets = layout_.input_targets.data();
    Offset next = inputs_so_far();
    const auto add_inputs = [&](std::span<const Entry> entries, Index origin) {
      for (const Entry entry : entries) {
        sources[next] = entry.source;
        targets[next++] = static_cast<Local>(origin + offsets[entry.row]);
      }
    };

    const Index* const columns = structure_.pivots.items.data() + cluster.pivots.begin;
    Index pivot = 0;
    for (Index cell = 2 * cluster.pivots.size(); pivot < cluster.tape.size(); ++pivot) {
      offsets[columns[pivot]] = tape_diagonal_cell(cluster, pivot);
      for (const Index row : structure_.rows[cluster.tape.begin + pivot]) offsets[row] = cell++;
      route_column(columns[pivot], 0, pivot, add_inputs);
    }
    Index panel = layout_.segments[segment].panels.begin;
    for (Index node = cluster.fronts.begin; node < cluster.fronts.end; ++node) {
      const Supernode shape = structure_.supernodes.nodes[node];
      enter_panel(node, 0, shape.pivots);
      for (Index j = 0; j < shape.pivots; ++j, ++pivot)
        route_column(columns[pivot], panel + j * lanes, pivot, add_inputs);
      panel += panel_cells(shape.pivots, shape.rows, lanes);
    }
    open_[0].next_input = next;
    close_fills(segment);
  }

  void plan_tiles() {
    const Cluster& cluster = structure_.clusters[cluster_];
    const Tiling& tiling = cluster.tiling;
    tiled_rows_.resize(offsets_.size());
    Index* const sources = layout_.input_sources.data();
    Local* const targets = layout_.input_targets.data();
    const auto add_inputs = [&](std::span<const Entry> entries, Index origin) {
      for (const Entry entry : entries) {
        OpenFill& fill = open_[tiled_rows_[entry.row].fill];
        const Offset input = fill.next_input++;
        targets[input] = static_cast<Local>(origin + offsets_[entry.row] - fill.start);
        sources[input] = entry.source;
      }
    };
    for (Index strip = 0; strip < tiling.strips(); ++strip) {
      const Index index = layout_.clusters[cluster_].segments + strip;
      const Segment& segment = layout_.segments[index];
      open_strip(tiling, strip, segment);
      enter_panel(cluster.fronts.begin, tiling.first_row(strip, layout_.lanes),
                  segment.pivots.size());
      for (Index j = 0; j < segment.pivots.size(); ++j)
        route_column(structure_.pivots.items[segment.pivots.begin + j],
                     segment.panels.begin + j * layout_.lanes, j, add_inputs);
      close_fills(index);
    }
  }

  // One fill for each tile of the strip, with room for its inputs. They are counted by row, since
  // each step of one count would wait for the last.
  void open_strip(const Tiling& tiling, Index strip, const Segment& segment) {
    for (const Index column : slice(structure_.pivots.items, segment.pivots))
      for (const Entry entry : entries_[column]) ++tiled_rows_[entry.row].inputs;
    open_.resize(tiling.blocks() - strip);
    Offset inputs = inputs_so_far();
    for (Index block = strip; block < tiling.blocks(); ++block) {
      const Index rows_above =
          tiling.first_row(block, layout_.lanes) - tiling.first_row(strip, layout_.lanes);
      OpenFill& fill = open_[block - strip];
      fill.start = block == strip ? 0 : segment.panels.begin + rows_above * segment.pivots.size();
      fill.next_input = inputs;
      for (const Index row : rows_in(block)) {
        inputs += tiled_rows_[row].inputs;
        tiled_rows_[row] = {.fill = block - strip, .inputs = 0};
      }
    }
  }

  std::span<const Index> rows_in(Index block) const {
    const Cluster& cluster = structure_.clusters[cluster_];
    const Index first = cluster.tiling.first_row(block, 1), size = cluster.tiling.size(block);
    return block < cluster.tiling.strips()
               ? structure_.pivots[cluster.fronts.begin].subspan(first, size)
               : structure_.rows[cluster.fronts.begin].subspan(first - cluster.pivots.size(), size);
  }

  OpenFill& fill_of(Index cell) {
    return *std::prev(std::partition_point(open_.begin() + 1, open_.end(),
                                           [&](const OpenFill& f) { return f.start <= cell; }));
  }

  void route_products(Index column, Index origin) {
    for (const TapeProduct& product : products_[column]) {
      Local* const targets =
          &layout_.tape_targets[layout_.clusters[product.cluster].tape_targets + product.targets];
      const Index* const rows = &structure_.rows.items[product.rows];
      const auto route = [&](auto place) {
        for (Index k = 0, length = product.length; k < length; ++k)
          targets[k] = place(rows[k], origin + offsets_[rows[k]]);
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
      layout_.spills.insert(layout_.spills.end(), fill.spills.begin(), fill.spills.end());
      const Fill last = layout_.fills.empty() ? Fill() : layout_.fills.back();
      layout_.fills.push_back({fill.start,
                               0,
                               {last.inputs.end, fill.next_input},
                               {last.spills.end, std::ssize(layout_.spills)}});
      segment_of_fill_.push_back(segment);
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
  Lists<TapeProduct> products_;
  Array<Index> offsets_;  // by row: its cell in the present column, from that column's origin
  Index cluster_ = 0;
  Array<TiledRow> tiled_rows_;
  Array<OpenFill> open_;
  Array<Spilled> spilled_;  // by row
  Array<Index> segment_sizes_;
  Array<Index> segment_of_fill_;
};

}  // namespace

void plan_fills(const Lists<Entry>& entries, const Structure& structure, Layout& layout) {
  FillPlanner(entries, structure, layout).plan();
  inherit_tape_targets(structure, layout);
}

}  // namespace symplan::symbolic
