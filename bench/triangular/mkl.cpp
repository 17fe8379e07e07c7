// Times MKL's inspector-executor solve, and its analysis.
#include <mkl_spblas.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "bench/support/blas.hpp"
#include "bench/triangular/measure.hpp"

namespace symplan::bench {
namespace {

constexpr matrix_descr kLower{SPARSE_MATRIX_TYPE_TRIANGULAR, SPARSE_FILL_MODE_LOWER,
                              SPARSE_DIAG_NON_UNIT};
/// So many that MKL spares no effort.
constexpr MKL_INT kExpectedSolves = 1'000'000;

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS)
    throw std::runtime_error("MKL failed with status " + std::to_string(status));
}

struct Destroy {
  void operator()(sparse_matrix_t matrix) const { mkl_sparse_destroy(matrix); }
};
using Handle = std::unique_ptr<sparse_matrix, Destroy>;

Handle optimized(Matrix& rows) {
  sparse_matrix_t matrix = nullptr;
  check(mkl_sparse_d_create_csr(&matrix, SPARSE_INDEX_BASE_ZERO, rows.size(), rows.size(),
                                rows.starts.data(), rows.starts.data() + 1, rows.rows.data(),
                                rows.values.data()));
  Handle handle(matrix);
  check(mkl_sparse_set_sv_hint(matrix, SPARSE_OPERATION_NON_TRANSPOSE, kLower, kExpectedSolves));
  check(mkl_sparse_set_memory_hint(matrix, SPARSE_MEMORY_AGGRESSIVE));
  check(mkl_sparse_optimize(matrix));
  return handle;
}

void run(const Trial& trial) {
  start_blas(trial);
  TriangularRace race(trial, "MKL");
  Matrix rows = transposed(race.lower());

  Handle matrix;
  const double analysis = fastest(
      trial.effort("analysis", 2), [&] { matrix = optimized(rows); }, [&] { matrix.reset(); });
  race.time_dense([&](std::span<const double> b, std::span<double> x) {
    check(mkl_sparse_d_trsv(SPARSE_OPERATION_NON_TRANSPOSE, 1, matrix.get(), kLower, b.data(),
                            x.data()));
  });
  race.report("analysis", analysis);
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"solve", "subnormal"}, run);
}
