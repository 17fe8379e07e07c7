// Tells whether rounding has spoiled a selected inversion.
//
// z_jj = 1 / d_j + l^T Z l, where l is column j of L. If a factor is indefinite and was made
// without pivoting, l can be huge. The sum then loses digits as its square, where a solve loses
// them as l.
#pragma once

#include <cmath>
#include <limits>

#include "src/factor/method.hpp"

namespace symplan::inverse {

template <class T>
class CancellationTest {
 public:
  /// Whether any z_jj has lost a third of its digits. `z` has the cells of the inverse.
  bool fails(const numeric::Factor<T>& factor, const T* z) {
    if (!factor.choices().empty() || is_definite(factor)) return false;
    const symbolic::ColumnBlocks& blocks = factor.blocks();
    const double least_share = std::cbrt(std::numeric_limits<T>::epsilon());
    diagonal_.resize(factor.size());
    for (auto block = blocks.all().rbegin(); block != blocks.all().rend(); ++block) {
      const std::span<const Index> pivots = blocks.pivots(*block);
      for (Index k = block->columns.size() - 1; k >= 0; --k) {
        diagonal_[pivots[k]] = std::abs(z[block->reciprocals + k]);
        if (diagonal_[pivots[k]] < least_share * size_of_terms(factor, blocks, *block, k))
          return true;
      }
    }
    return false;
  }

 private:
  using Index = symbolic::Index;

  static bool is_definite(const numeric::Factor<T>& numbers) {
    const Inertia inertia = factor::inertia_of(numbers);
    return inertia.positive == 0 || inertia.negative == 0;
  }

  // |1 / d_j| plus the sum of l_i^2 |z_ii|, for a block's k-th column.
  double size_of_terms(const numeric::Factor<T>& factor, const symbolic::ColumnBlocks& blocks,
                       const symbolic::ColumnBlock& block, Index k) const {
    const std::span<const T> cells = factor.cells();
    const Index column = block.columns.begin + k;
    double sum = std::abs(cells[block.reciprocals + k]);
    const auto add = [&](std::span<const Index> rows, Index local_row) {
      for (const Index row : rows) {
        const double l = cells[blocks.cell(block, local_row++, column)];
        sum += l * diagonal_[row] * l;
      }
    };
    add(blocks.pivots_from(block).subspan(k + 1), column + 1);
    add(blocks.rows_below(block), block.below.begin);
    return sum;
  }

  symbolic::Array<double> diagonal_;  // |z_jj|, by column
};

}  // namespace symplan::inverse
