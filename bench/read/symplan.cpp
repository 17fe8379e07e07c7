// Times the reading of a Matrix Market file.
#include <cmath>

#include <symplan/matrix_market.hpp>

#include "bench/support/trial.hpp"

namespace symplan::bench {
namespace {

// A sum that changes with any value and with its place.
double checksum(const SparseMatrix<double>& a) {
  double sum = 0;
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    sum += std::abs(a.values()[entry]) * (1.0 + row + 2.0 * column);
  });
  return sum;
}

void measure(const Trial& trial) {
  const ExecutorOptions options{trial.threads};
  const double seconds = fastest(trial.effort("read"), [&] {
    if (trial.wants("sparse"))
      read_matrix_market(trial.input, options);
    else
      read_dense_matrix_market(trial.input, options);
  });
  for (const char* phase : {"read", "read columns"}) trial.report("symplan", phase, seconds);
  trial.report("symplan", "checksum", checksum(read_matrix_market(trial.input, options)));
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {"sparse", "dense"}, symplan::bench::measure);
}
