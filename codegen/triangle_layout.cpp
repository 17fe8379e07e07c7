#include "codegen/triangle_layout.hpp"

#include <algorithm>

#include "codegen/batches.hpp"
#include "symbolic/graph.hpp"
#include "symbolic/triangular/analysis.hpp"

namespace symplan::codegen {
namespace {

constexpr Index kTallestBlock = 4;

}  // namespace

TriangleLayout::TriangleLayout(const TriangularPlan& plan, std::span<const Index> x_rows)
    : is_transposed(plan.analysis()->options.transposed),
      has_unit_diagonal(plan.analysis()->options.unit_diagonal),
      direction((plan.triangle() == Triangle::upper) == is_transposed ? 1 : -1),
      place_of(plan.size(), kNone) {
  for (Index place = 0; place < count_of(x_rows); ++place) place_of[x_rows[place]] = place;
  find_needs(plan, x_rows);
  find_blocks();
  assign_cells(plan, x_rows);
}

void TriangleLayout::find_needs(const TriangularPlan& plan, std::span<const Index> x_rows) {
  const Dag dag = plan.dag();
  const Index size = count_of(x_rows);
  needs = symbolic::collect_lists<Index>(size, [&](auto emit) {
    for (Index step = 0; step < size; ++step) {
      const Index unknown = direction > 0 ? step : size - 1 - step;
      for (const Index row : dag.successors(x_rows[unknown])) emit(place_of[row], unknown);
    }
  });
}

void TriangleLayout::find_blocks() {
  std::vector<Block> found;
  Array<Index> block_of(needs.size()), levels;
  for (Index step = 0; step < needs.size(); ++step) {
    const Index unknown = direction > 0 ? step : needs.size() - 1 - step;
    const auto own = needs[unknown];
    // A chain of single needs is no supernode, and is better sorted by level.
    const bool continues = own.size() > 2 && own.back() == unknown - direction &&
                           found.back().shape.height < kTallestBlock &&
                           std::ranges::equal(own.first(own.size() - 1), needs[own.back()]);
    if (continues) {
      ++found.back().shape.height;
    } else {
      found.push_back({unknown, {1, count_of(own)}, 0, 0});
      Index level = 0;
      for (const Index need : own) level = std::max(level, levels[block_of[need]] + 1);
      levels.push_back(level);
    }
    block_of[unknown] = count_of(found) - 1;
  }
  Array<Index> order = symbolic::identity_permutation(count_of(found));
  sort_into_batches(order,
                    [&](Index block) { return std::pair(levels[block], found[block].shape); });
  blocks = symbolic::gathered(found, order);
}

void TriangleLayout::assign_cells(const TriangularPlan& plan, std::span<const Index> x_rows) {
  Array<Index> block_of(needs.size());
  unused = has_unit_diagonal ? 0 : plan.size();
  for (Index number = 0; number < count_of(blocks); ++number) {
    Block& block = blocks[number];
    block.pivots = std::ssize(pivot_columns);
    block.cells = std::exchange(unused, unused + block.shape.cells());
    for (Index lane = 0; lane < block.shape.height; ++lane) {
      block_of[block.first + direction * lane] = number;
      pivot_columns.push_back(x_rows[block.first + direction * lane]);
    }
  }
  for (Index row = 0; row < plan.size(); ++row)
    if (place_of[row] == kNone) pivot_columns.push_back(row);
  ignored = unused + 1;

  const Array<Index> pivot_of = symbolic::inverse_of(pivot_columns);
  const auto cell_of = [&](Index row, Index column) -> Offset {
    if (!symbolic::supplies_value(plan.triangle(), row, column)) return ignored;
    if (row == column) return has_unit_diagonal ? ignored : pivot_of[row];
    if (is_transposed) std::swap(row, column);
    if (place_of[column] == kNone) return unused;
    const auto own = needs[place_of[row]];
    const auto need = std::ranges::lower_bound(own, direction * place_of[column], {},
                                               [&](Index k) { return direction * k; });
    const Block& block = blocks[block_of[place_of[row]]];
    return cell(block, std::abs(place_of[row] - block.first),
                static_cast<Index>(need - own.begin()));
  };
  plan.pattern().for_each_entry([&](Index row, Index column, Index /*entry*/) {
    value_cells.push_back(cell_of(row, column));
  });
}

// The dense block goes by columns, and then the triangle by rows.
Offset TriangleLayout::cell(const Block& block, Index lane, Index k) {
  const auto [height, width] = block.shape;
  if (k < width) return block.cells + Offset{k} * height + lane;
  return block.cells + Offset{width} * height + symbolic::triangle_size(lane - 1) + k - width;
}

}  // namespace symplan::codegen
