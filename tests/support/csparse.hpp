// CSparse as an oracle.
#pragma once

#include <cs.h>

#include <memory>
#include <span>

#include "tests/support/matrices.hpp"

namespace symplan::testing {

template <class T, T* (*Free)(T*)>
struct CsFree {
  void operator()(T* object) const { Free(object); }
};

using CsMatrix = std::unique_ptr<cs_di, CsFree<cs_di, cs_di_spfree>>;

inline CsMatrix to_csparse(int size, const Entries& entries) {
  const CsMatrix triplets(cs_di_spalloc(size, size, 1, 1, 1));
  for (const auto [row, column, value] : entries) cs_di_entry(triplets.get(), row, column, value);
  return CsMatrix(cs_di_compress(triplets.get()));
}

/// P A P^T = L L^T, for an A that stores its lower triangle.
struct CsCholesky {
  CsCholesky(const SparseMatrix<double>& a, std::span<const int> permutation) {
    std::vector<int> place(a.rows());
    for (int k = 0; k < a.rows(); ++k) place[permutation[k]] = k;
    const CsMatrix upper = to_csparse(a.rows(), in_triangle(entries_of(a), Triangle::upper));
    const CsMatrix permuted(cs_di_symperm(upper.get(), place.data(), 1));
    symbolic.reset(cs_di_schol(0, permuted.get()));
    numeric.reset(cs_di_chol(permuted.get(), symbolic.get()));
  }

  const cs_di& lower() const { return *numeric->L; }

  std::unique_ptr<cs_dis, CsFree<cs_dis, cs_di_sfree>> symbolic;
  std::unique_ptr<cs_din, CsFree<cs_din, cs_di_nfree>> numeric;
};

}  // namespace symplan::testing
