// From a file's list of entries to compressed columns.
#pragma once

#include <cstdint>
#include <vector>

#include <symplan/sparse_matrix.hpp>

#include "src/io/header.hpp"

namespace symplan::io {

/// Indices count from 0.
struct Entry {
  std::int32_t row, column;
  double value;
};

/// Mirrors the entries as the header says, sorts them, and sums repeats in the order given. With
/// their mirrors, the entries must number at most kMaxIndex.
SparseMatrix<double> assemble(const Header& header, std::vector<Entry> entries);

}  // namespace symplan::io
