#include "src/cli/triangle.hpp"

#include <numeric>
#include <utility>

namespace symplan::cli {
namespace {

std::vector<std::int32_t> positions_of(const std::vector<bool>& marks) {
  std::vector<std::int32_t> positions;
  for (std::int32_t at = 0; at < std::ssize(marks); ++at)
    if (marks[at]) positions.push_back(at);
  return positions;
}

}  // namespace

std::string name_of(Triangle triangle) { return triangle == Triangle::lower ? "lower" : "upper"; }

Triangle side_of(const SparseMatrix<double>& a) {
  bool any_below = false;
  bool any_above = false;
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (row != column && a.values()[entry] != 0) (row > column ? any_below : any_above) = true;
  });
  if (!any_above) return Triangle::lower;
  return any_below ? Triangle::both : Triangle::upper;
}

SparseMatrix<double> take_triangle(const SparseMatrix<double>& a, Triangle triangle,
                                   Report& report) {
  std::vector<std::int32_t> starts(a.columns() + 1);
  std::vector<std::int32_t> rows;
  std::vector<double> values;
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (triangle == Triangle::lower ? row < column : row > column) return;
    ++starts[column + 1];
    rows.push_back(row);
    values.push_back(a.values()[entry]);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  report.add("entries_left_out", a.pattern().entries() - std::ssize(rows));
  return {Pattern::csc(a.rows(), a.columns(), starts, rows), std::move(values)};
}

std::vector<std::int32_t> nonzero_rows(MatrixView<const double> b) {
  std::vector<bool> is_nonzero(b.rows());
  for (std::int64_t column = 0; column < b.columns(); ++column)
    for (std::int64_t row = 0; row < b.rows(); ++row)
      if (b(row, column) != 0) is_nonzero[row] = true;
  return positions_of(is_nonzero);
}

std::vector<std::int32_t> nonzero_rows(const SparseMatrix<double>& b) {
  std::vector<bool> is_nonzero(b.rows());
  b.pattern().for_each_entry([&](std::int32_t row, std::int32_t /*column*/, std::int32_t entry) {
    if (b.values()[entry] != 0) is_nonzero[row] = true;
  });
  return positions_of(is_nonzero);
}

void report_reach(std::int64_t reached, std::int32_t columns, Report& report) {
  report.add("reach", reached);
  report.add("reach_share", columns == 0 ? 0 : static_cast<double>(reached) / columns);
}

}  // namespace symplan::cli
