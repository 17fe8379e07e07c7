#include "symbolic/triangular/triangle.hpp"

#include <algorithm>

namespace symplan::symbolic {

LowerTriangle lower_triangle_of(const SortedRows& rows, Side side) {
  return {{rows.size(), side == Side::right}, side == Side::right ? reversed(rows) : rows};
}

LowerTriangle lower_triangle_of(const SortedRows& lines, bool is_csr, Triangle half,
                                bool is_transposed) {
  const auto side = [&](bool by_rows) {
    return (half == Triangle::lower) == by_rows ? Side::left : Side::right;
  };
  const SortedRows stored = half_of(lines, side(is_csr));
  return lower_triangle_of(is_csr == is_transposed ? transposed(stored) : stored,
                           side(!is_transposed));
}

Dependents dependents_of(const LowerTriangle& triangle) {
  const SortedRows& rows = triangle.rows;
  const StepOrder order = triangle.order;
  Dependents dependents;
  dependents.positions.resize(rows.columns().size());
  const auto produce = [&](auto emit) {
    for (Index row = 0; row < order.size; ++row)
      for (Offset place = rows.places(row).begin; place < rows.places(row).end - 1; ++place)
        emit(order(rows.columns()[place]), order(row), place);
  };
  sort_by_counting(order.size, dependents.rows, produce, [&] {
    return [&](Offset at, Index row, Offset place) {
      dependents.rows.items[at] = row;
      dependents.positions[place] = static_cast<Index>(at);
    };
  });
  for (Index step = 0; step < order.size; ++step)
    dependents.positions[rows.places(step).end - 1] = dependents.diagonal_position(order(step));

  // A far longer column is not worth reading.
  constexpr Offset kLongestCover = 32;
  const auto earlier = [&](Index a, Index b) { return order(a) < order(b); };
  dependents.first_covers_rest.resize(order.size);
  for (Index column = 0; column < order.size; ++column) {
    const auto rows = dependents.rows[column];
    dependents.first_covers_rest[column] = static_cast<char>(
        rows.size() > 1 &&
        dependents.rows.length(rows.front()) < kLongestCover * std::ssize(rows) &&
        std::ranges::includes(dependents.rows[rows.front()], rows.subspan(1), earlier));
  }
  return dependents;
}

}  // namespace symplan::symbolic
