// Where generated code keeps a triangle, and the order in which it finds the unknowns.
#pragma once

#include <symplan/triangular_plan.hpp>

#include "codegen/source.hpp"

namespace symplan::codegen {

/// Neighbouring rows that need the same earlier unknowns, and then all of each other's: a dense
/// block of `height` x `width`, and a dense triangle.
struct BlockShape {
  Index height, width;

  bool operator==(const BlockShape&) const = default;
  bool operator<(const BlockShape& other) const {
    return std::pair(height, width) < std::pair(other.height, other.width);
  }

  Offset cells() const { return Offset{height} * width + symbolic::triangle_size(height - 1); }
};

/// Only the rows of x are solved, and an unknown is named by its place among those.
struct TriangleLayout {
  TriangleLayout(const TriangularPlan& plan, std::span<const Index> x_rows);

  struct Block {
    Index first;  // the others follow in `direction`
    BlockShape shape;
    Offset pivots, cells;  // where those begin in `work`
  };

  bool is_transposed, has_unit_diagonal;
  int direction;              // 1 if the unknowns are found upwards, and else -1
  Array<Index> place_of;      // each row, or kNone
  Lists<Index> needs;         // of each unknown, in the order in which they are found
  std::vector<Block> blocks;  // in the order in which they are solved

  /// `work` begins with a pivot for each of these columns, also for those that x leaves out.
  Array<Index> pivot_columns;
  /// Two cells at the end take the values that are only checked, and those that are ignored.
  Offset unused = 0, ignored = 0;
  std::vector<Offset> value_cells;

  /// The cell of row `lane` of a block, for that row's k-th need.
  static Offset cell(const Block& block, Index lane, Index k);

 private:
  void find_needs(const TriangularPlan& plan, std::span<const Index> x_rows);
  void find_blocks();
  void assign_cells(const TriangularPlan& plan, std::span<const Index> x_rows);
};

}  // namespace symplan::codegen
