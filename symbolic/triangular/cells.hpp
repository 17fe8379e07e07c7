// Which cell of a Substitution holds each place of its triangle. The shapes of the blocks tell, so
// that no map need be stored, written or read.
#pragma once

#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

/// Calls entry(place, cell) off the diagonal, and diagonal(step, place, cell) on it. A block that
/// may have padding begins with padded(cells). `rows` are those from which the plan was made.
template <class Entry, class Diagonal, class Padded>
[[gnu::flatten]] void for_each_cell(const Substitution& plan, const SortedRows& rows, Entry entry,
                                    Diagonal diagonal, Padded padded) {
  const StepOrder order = plan.order;
  const Index* const starts = rows.starts().data();
  const Index* const slots = plan.slots.data();
  const Index *unknown = plan.unknowns.data(), *lengths = plan.lengths.data();
  Offset cell = 0;

  const auto visit_short_row = [&]<Index Needs>(Index step) {
    const Offset place = starts[step];
    for (Offset k = 0; k < Needs; ++k) entry(place + k, cell + k);
    diagonal(step, place + Needs, cell + Needs);
    cell += Needs + 1;
  };
  const auto visit_block = [&]<Index Height>(Index step) {
    const BlockShape shape{Height > 1 ? lengths[0] : static_cast<Index>(lengths[0] > 0)};
    const Offset width = lengths[1] + (Height > 1 ? 0 : Offset{kQuad} * lengths[0]);
    lengths += 2;
    const Offset square = cell + width * Height;
    padded(Extent{cell, square + triangle_size(Height)});
    cell = square;
    for (Index lane = 0; lane < Height; cell += ++lane) {
      const Offset begin = starts[step + lane], last_cell = square - Height + lane;
      Offset end = starts[step + lane + 1] - 1;
      diagonal(step + lane, end, cell + lane);
      for (Index earlier = lane - 1; earlier >= 0; --earlier)
        if (shape.has_inner(lane, earlier)) entry(--end, cell + earlier);
      if (shape.is_scattered(lane))
        for (Offset place = begin; place < end; ++place)
          entry(place, last_cell - Offset{slots[place]} * Height);
      else
        for (Offset place = begin; place < end; ++place)
          entry(place, last_cell - (end - 1 - place) * Height);
    }
  };

  for (const RowBatch batch : plan.batches) {
    const auto visit_all = [&]<Index Size>(const auto& visit) {
      for (const Index* const end = unknown + batch.blocks; unknown != end; ++unknown)
        visit.template operator()<Size>(order(*unknown));
    };
    if (batch.kind < kLongRow)
      with_constant<0, kLongRow - 1>(batch.kind, [&]<Index Needs>() {
        visit_all.template operator()<Needs>(visit_short_row);
      });
    else
      with_constant<1, kTallestBlock>(height_of(batch.kind), [&]<Index Height>() {
        visit_all.template operator()<Height>(visit_block);
      });
  }
}

}  // namespace symplan::symbolic
