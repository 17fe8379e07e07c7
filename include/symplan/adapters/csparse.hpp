// CSparse's matrices as input to symplan.
#pragma once

#include <cs.h>

#include <cstddef>
#include <span>

#include <symplan/error.hpp>
#include <symplan/pattern.hpp>

namespace symplan::csparse {

/// A view of a compressed `cs_di`, valid until that matrix is freed or reallocated.
class View {
 public:
  explicit View(const cs_di& matrix) : matrix_(&matrix) {
    if (matrix.nz >= 0) throw Error("the cs_di holds triplets: call cs_di_compress first");
    if (matrix.n < 0 || matrix.p == nullptr) throw Error("the cs_di has no column pointers");
    if (entries() > static_cast<std::size_t>(matrix.nzmax))
      throw Error("wrong size: the cs_di's p[n] is not between 0 and nzmax");
  }

  /// A checked copy of the index arrays.
  Pattern pattern() const {
    return Pattern::csc(matrix_->m, matrix_->n, std::span(matrix_->p, matrix_->n + std::size_t{1}),
                        std::span(matrix_->i, entries()));
  }

  /// The matrix's own values, in the pattern's order.
  std::span<const double> values() const {
    if (matrix_->x == nullptr) throw Error("the cs_di is a pattern: it has no values");
    return {matrix_->x, entries()};
  }

 private:
  std::size_t entries() const { return static_cast<std::size_t>(matrix_->p[matrix_->n]); }

  const cs_di* matrix_;
};

}  // namespace symplan::csparse
