// Every address that a factorization uses, for vectors of one width.
//
// The factor is unit L and 1 / D, in one array of cells. A panel of L is stored in slivers one
// vector tall: row i of column j is cell ((i / lanes) * width + j) * lanes + i % lanes, which the
// kernels read without packing. A front's pivots, and its other rows, are each padded to whole
// slivers. An update matrix is stored by columns, each from the sliver of its diagonal down.
#pragma once

#include <bit>

#include "symbolic/entries.hpp"
#include "symbolic/factor_program.hpp"

namespace symplan::symbolic {

/// The cells of a cluster, or of one strip of a tiled front. In order: a_jj for each pivot,
/// 1 / d_j for each pivot, the tape's columns, the panels, and the sums that the tape spills to
/// other clusters.
struct Segment {
  Offset start = 0;
  Range pivots;  // of Structure::pivots.items
  Range panels;  // from `start`
};

/// Adds cell `from` of another segment to cell `to`.
struct Spill {
  Index segment;
  Local from, to;
};

/// Clears some cells, then adds entries of A and spills to them.
struct Fill {
  Offset start = 0;
  Index size = 0;
  Extent inputs, spills;
};

/// Rows of a child's update matrix that stay side by side, within one sliver of its parent.
struct Run {
  Index sliver;
  Index source;         // the child's row that would land in lane 0
  std::uint16_t lanes;  // a mask
  std::uint16_t count;

  Index first() const { return source + std::countr_zero(lanes); }
};

struct UpdatePlace {
  enum class Home : std::uint8_t {
    stack,     // the worker's, if it stays in its cluster
    pool,      // if it leaves
    deferred,  // nowhere yet; `start` is the number of its DeferredUpdate
  };

  Offset start = 0;
  Index slivers = 0;
  Home home = Home::stack;
};

/// What a deferred front, or one strip of it, adds to its ancestors is computed from these cells.
struct DeferredUpdate {
  Offset rows;  // the panel's slivers below the front's pivots
  Offset reciprocals;
  Range pivots;  // of Structure::pivots.items
};

/// The part of a child's update matrix where two ranges of its runs meet.
struct Piece {
  UpdatePlace source;
  Offset runs;
  Range columns, rows;
};

struct Front {
  Index pivots = 0, rows = 0;
  Local first_pivot = 0;  // in its segment
  Local panel = 0;        // from its segment's start
  UpdatePlace update;
  /// Its first list of pieces. A tiled front has one for each tile, any other has one for its
  /// panel and one for its update matrix.
  Index pieces = 0;
};

/// Where a cluster's share of each array begins.
struct ClusterLayout {
  Index segments = 0;
  Index fills = 0;  // one, or one for each tile of L
  Range fronts;     // in postorder
  Offset tape_targets = 0;
};

struct Layout {
  int lanes = 1;
  Offset cells = 0;
  Offset stack_cells = 0;
  Offset deferred_cells = 0;  // after the stack, for one piece of a deferred update matrix

  Array<ClusterLayout> clusters;
  Array<Segment> segments;
  Array<Fill> fills;
  Array<Index> input_sources;     // in the caller's values
  Array<Local> input_targets;     // from the fill's start
  bool inputs_may_repeat = true;  // whether two can have one target
  Array<Spill> spills;
  /// For each tape column, the cells that its outer product goes to, column by column.
  Array<Local> tape_targets;

  Array<Front> fronts;
  Array<Run> runs;
  Lists<Piece> pieces;
  Array<DeferredUpdate> deferred;
};

Layout build_layout(const Lists<Entry>& entries, const Structure& structure,
                    const FactorProgram& program, int lanes, int workers);

}  // namespace symplan::symbolic
