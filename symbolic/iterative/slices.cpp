#include "symbolic/iterative/slices.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

// Shorter rows are faster in mixed slices, which have fewer loops to end.
constexpr Index kShortestBlockRow = 12;

// Returns the new items, which are not written.
Index* extend(RawArray<Index>& items, Offset count) {
  items.resize(items.size() + count);
  return items.data() + items.size() - count;
}

class SliceBuilder {
 public:
  explicit SliceBuilder(const SortedRows& rows) : matrix_(rows) {
    slices_.sources.reserve(rows.columns().size() + rows.columns().size() / 4);
  }

  void add_chunk(Range rows) {
    slices_.starts.push_back({std::ssize(slices_.sources), std::ssize(slices_.indices)});
    Array<Index> rest;
    std::vector<Range> blocks;
    for (Index row = rows.begin; row < rows.end;) {
      if (const Range alike = rows_like(row, rows.end); alike.size() > 1) {
        blocks.push_back(alike);
        row = alike.end;
      } else if (row % kSliceRows == 0 && rows.end - row >= kSliceRows && try_band(row)) {
        row += kSliceRows;
      } else {
        rest.push_back(row++);
      }
    }
    for (const Range block : blocks) add_block(block);
    // Only mixed slices need an index for each value.
    if (2 * count_of(rest) > rows.size()) slices_.indices.reserve(slices_.sources.capacity());

    Index longest = 0;
    for (const Index row : rest) longest = std::max(longest, matrix_.length(row));
    rest = collect_lists<Index>(longest + 1, [&](auto emit) {
             for (const Index row : rest) emit(matrix_.length(row), row);
           }).items;
    for (Index first = 0; first < count_of(rest); first += kSliceRows)
      add_mixed(slice(rest, Range{first, std::min(first + kSliceRows, count_of(rest))}));
    slices_.bands.close_list();
    slices_.blocks.close_list();
    slices_.mixed.close_list();
  }

  Slices finish() {
    // A lower block is loaded at full height too.
    std::fill_n(extend(slices_.sources, kBlockRows), kBlockRows, kNone);
    return std::move(slices_);
  }

 private:
  Range rows_like(Index first, Index end) const {
    const std::span<const Index> model = matrix_[first];
    Range rows{first, first + 1};
    if (count_of(model) < kShortestBlockRow) return rows;
    while (rows.size() < kBlockRows && rows.end < end &&
           std::ranges::equal(matrix_[rows.end], model))
      ++rows.end;
    return rows;
  }

  // Padding reads the first row's own x.
  void add_block(Range rows) {
    const std::span<const Index> columns = matrix_[rows.begin];
    const Offset height = rows.size(), length = count_of(columns);
    const Index steps = round_up(count_of(columns), kBlockSteps);
    Index* const indices = extend(slices_.indices, steps);
    std::fill_n(indices + steps - kBlockSteps, kBlockSteps, rows.begin);
    std::ranges::copy(columns, indices);
    Index* const sources = extend(slices_.sources, steps * height);
    std::fill(sources + length * height, sources + steps * height, kNone);
    for (Offset lane = 0, place = matrix_.starts()[rows.begin]; lane < height; ++lane)
      for (Offset step = 0; step < length; ++step)
        sources[step * height + lane] = matrix_.source(place++);
    slices_.blocks.items.push_back({rows.begin, rows.size(), steps});
  }

  // Whether each row is the one before, moved by one column.
  bool repeats_exactly(Index first) const {
    const Index* const starts = matrix_.starts().data() + first;
    const Index length = starts[1] - starts[0];
    Index differences = 0;
    for (Index lane = 1; lane < kSliceRows; ++lane)
      differences |= starts[lane + 1] - starts[lane] - length;
    if (differences != 0) return false;
    const Index* const columns = matrix_.columns().data();
    for (Offset place = starts[1]; place < starts[kSliceRows]; ++place)
      differences |= columns[place] - columns[place - length] - 1;
    return differences == 0;
  }

  void add_full_band(Index first) {
    const std::span<const Index> model = matrix_[first];
    const Offset steps = std::ssize(model), place = matrix_.starts()[first];
    Index* const sources = extend(slices_.sources, steps * kSliceRows);
    Index* const indices = extend(slices_.indices, steps);
    for (Offset step = 0; step < steps; ++step) {
      indices[step] = model[step];
      for (Offset lane = 0; lane < kSliceRows; ++lane)
        sources[step * kSliceRows + lane] = matrix_.source(place + lane * steps + step);
    }
    slices_.bands.items.push_back({first, count_of(model)});
  }

  // The longest row proposes the diagonals. They must hold all entries, and be two thirds full.
  bool try_band(Index first) {
    if (repeats_exactly(first)) {
      add_full_band(first);
      return true;
    }
    Index longest = first;
    for (Index row = first; row < first + kSliceRows; ++row)
      if (matrix_.length(row) > matrix_.length(longest)) longest = row;
    const std::span<const Index> model = matrix_[longest];
    const Index lead = longest - first;
    const Offset places = kSliceRows * std::ssize(model);
    if (model.front() < lead || model.back() - lead > matrix_.size() - kSliceRows ||
        2 * places > 3 * Offset{matrix_.starts()[first + kSliceRows] - matrix_.starts()[first]})
      return false;

    Index* const sources = extend(slices_.sources, places);
    std::fill_n(sources, places, kNone);
    for (Index lane = 0; lane < kSliceRows; ++lane) {
      auto [at, end] = matrix_.places(first + lane);
      for (Offset step = 0; step < std::ssize(model) && at < end; ++step)
        if (matrix_.columns()[at] == model[step] - lead + lane)
          sources[step * kSliceRows + lane] = matrix_.source(at++);
      if (at < end) {
        slices_.sources.resize(slices_.sources.size() - places);
        return false;
      }
    }
    for (const Index column : model) slices_.indices.push_back(column - lead);
    slices_.bands.items.push_back({first, count_of(model)});
    return true;
  }

  // The last row is the longest. Padding reads that row's own x.
  void add_mixed(std::span<const Index> rows) {
    MixedSlice mixed{{}, count_of(rows), matrix_.length(rows.back())};
    std::copy(rows.begin(), rows.end(), mixed.rows.begin());
    const Offset places = Offset{mixed.steps} * kSliceRows;
    Index* const sources = extend(slices_.sources, places);
    Index* const indices = extend(slices_.indices, places);
    const Offset full =
        mixed.row_count < kSliceRows ? 0 : Offset{kSliceRows} * matrix_.length(rows[0]);
    std::fill(sources + full, sources + places, kNone);
    std::fill(indices + full, indices + places, rows.back());
    for (Index lane = 0; lane < mixed.row_count; ++lane) {
      const Extent row = matrix_.places(rows[lane]);
      for (Offset step = 0; step < row.size(); ++step) {
        sources[step * kSliceRows + lane] = matrix_.source(row.begin + step);
        indices[step * kSliceRows + lane] = matrix_.columns()[row.begin + step];
      }
    }
    slices_.mixed.items.push_back(mixed);
  }

  const SortedRows& matrix_;
  Slices slices_;
};

}  // namespace

Slices slices_of(const SortedRows& rows) {
  const Index size = rows.size();
  SliceBuilder builder(rows);
  for (Index first = 0, end = 0; first < size; first = end) {
    end = first + std::min(kChunkRows, size - first);
    builder.add_chunk({first, end});
  }
  return builder.finish();
}

}  // namespace symplan::symbolic
