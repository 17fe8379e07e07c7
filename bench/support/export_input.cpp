// Writes a snapshot of an input's lower triangle to standard output. As a process of its own, it
// keeps the library out of the peers, and the reader's memory out of everyone's peak.
#include <exception>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <string>

#include <symplan/matrix_market.hpp>

#include "bench/support/snapshot.hpp"
#include "tests/support/grids.hpp"

namespace symplan::bench {
namespace {

SparseMatrix<double> load(const std::string& input) {
  const bool is_generated = input.find(':') != std::string::npos && !std::filesystem::exists(input);
  return is_generated ? testing::generated_matrix(input) : read_matrix_market(input);
}

Matrix lower_triangle(const SparseMatrix<double>& matrix) {
  if (matrix.rows() != matrix.columns() || matrix.rows() == 0)
    throw std::runtime_error("the matrix is empty or not square");

  Matrix lower;
  lower.starts.resize(matrix.columns() + 1);
  matrix.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (row < column) return;
    ++lower.starts[column + 1];
    lower.rows.push_back(row);
    lower.values.push_back(matrix.values()[entry]);
  });
  std::partial_sum(lower.starts.begin(), lower.starts.end(), lower.starts.begin());
  return lower;
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  if (argc != 2) {
    std::cerr << "usage: export_input INPUT > NAME.snapshot\n";
    return 2;
  }
  try {
    write_snapshot(stdout, lower_triangle(load(argv[1])));
  } catch (const std::exception& error) {
    std::cerr << "export_input: " << error.what() << '\n';
    return 1;
  }
}
