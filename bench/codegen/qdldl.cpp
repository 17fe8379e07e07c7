// Times QDLDL as OSQP calls it: the matrix is kept in AMD's order, so only vectors are permuted.
#include <amd.h>
#include <qdldl.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/codegen/measure.hpp"

namespace symplan::bench {
namespace {

using Integers = std::vector<QDLDL_int>;

struct Columns {
  Integers starts, rows;
  std::vector<double> values;
};

Columns permuted_upper(const Matrix& lower, const std::vector<int>& order) {
  std::vector<int> position(order.size());
  for (int k = 0; k < lower.size(); ++k) position[order[k]] = k;
  std::vector<std::map<int, double>> columns(order.size());
  lower.for_each_entry([&](int row, int column, int entry) {
    const auto [above, beside] = std::minmax(position[row], position[column]);
    columns[beside][above] = lower.values[entry];
  });
  Columns upper{{0}, {}, {}};
  for (const auto& column : columns) {
    for (const auto& [row, value] : column) {
      upper.rows.push_back(row);
      upper.values.push_back(value);
    }
    upper.starts.push_back(std::ssize(upper.rows));
  }
  return upper;
}

void measure(const Trial& trial) {
  const Matrix lower = trial.load();
  const int n = lower.size();
  std::vector<int> order(n);
  if (amd_order(n, lower.starts.data(), lower.rows.data(), order.data(), nullptr, nullptr) !=
      AMD_OK)
    throw std::runtime_error("AMD failed");
  const Columns a = permuted_upper(lower, order);

  Integers counts(n), parents(n), scratch(3 * n);
  const QDLDL_int entries =
      QDLDL_etree(n, a.starts.data(), a.rows.data(), scratch.data(), counts.data(), parents.data());
  if (entries < 0) throw std::runtime_error("QDLDL refused the pattern");
  Columns l{Integers(n + 1), Integers(entries), std::vector<double>(entries)};
  std::vector<double> d(n), inverse(n), y(n);
  std::vector<QDLDL_bool> marks(n);

  const auto factorize = [&] {
    if (QDLDL_factor(n, a.starts.data(), a.rows.data(), a.values.data(), l.starts.data(),
                     l.rows.data(), l.values.data(), d.data(), inverse.data(), counts.data(),
                     parents.data(), marks.data(), scratch.data(), y.data()) < 0)
      throw std::runtime_error("QDLDL found a zero pivot");
  };
  measure_phases(trial, CONTENDER, lower, factorize, [&](const double* b, double* x) {
    std::ranges::transform(order, y.begin(), [&](int row) { return b[row]; });
    QDLDL_solve(n, l.starts.data(), l.rows.data(), l.values.data(), inverse.data(), y.data());
    for (int k = 0; k < n; ++k) x[order[k]] = y[k];
  });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {}, symplan::bench::measure);
}
