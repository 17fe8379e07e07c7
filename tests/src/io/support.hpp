// Texts and comparisons for the tests of the readers, the writers and the program.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include <symplan/matrix_market.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace symplan::testing {

/// A file with the banner's last three words and the given body.
inline std::string market_text(const std::string& type, const std::string& body) {
  return "%%MatrixMarket matrix " + type + "\n" + body;
}

inline SparseMatrix<double> parse_sparse(const std::string& text) {
  std::istringstream stream(text);
  return read_matrix_market(stream);
}

inline DenseMatrix parse_dense(const std::string& text) {
  std::istringstream stream(text);
  return read_dense_matrix_market(stream);
}

template <class T>
std::vector<T> to_vector(std::span<const T> items) {
  return {items.begin(), items.end()};
}

inline bool same_matrix(const SparseMatrix<double>& a, const SparseMatrix<double>& b) {
  return a.pattern() == b.pattern() && to_vector(a.values()) == to_vector(b.values());
}

}  // namespace symplan::testing
