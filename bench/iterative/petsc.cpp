// Times PETSc's KSPCG with PCICC, in one process.
#include <petscksp.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "bench/iterative/measure.hpp"
#include "bench/support/blas.hpp"
#include "bench/support/environment.hpp"

namespace symplan::bench {
namespace {

void check(PetscErrorCode code) {
  if (code != PETSC_SUCCESS) throw std::runtime_error("PETSc failed with " + std::to_string(code));
}

template <class Handle, PetscErrorCode (*kDestroy)(Handle*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { static_cast<void>(kDestroy(&handle)); }

  Handle handle = nullptr;
};

class PetscMethod : public Method {
 public:
  PetscMethod(Mat matrix, MatOrderingType ordering) {
    check(KSPCreate(PETSC_COMM_SELF, &method_.handle));
    KSP method = method_.handle;
    check(KSPSetOperators(method, matrix, matrix));
    check(KSPSetType(method, KSPCG));
    check(KSPSetNormType(method, KSP_NORM_UNPRECONDITIONED));
    PC factor = nullptr;
    check(KSPGetPC(method, &factor));
    check(PCSetType(factor, PCICC));
    check(PCFactorSetMatOrderingType(factor, ordering));
    check(KSPSetUp(method));
  }

  std::int64_t solve(std::span<const double> b, std::span<double> x, double tolerance) override {
    KSP method = method_.handle;
    Owned<Vec, VecDestroy> right_side, solution;
    check(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, std::ssize(b), b.data(), &right_side.handle));
    check(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, std::ssize(x), x.data(), &solution.handle));
    check(KSPSetTolerances(method, tolerance, PETSC_CURRENT, PETSC_CURRENT, kMaxIterations));
    check(KSPSolve(method, right_side.handle, solution.handle));

    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    check(KSPGetConvergedReason(method, &reason));
    if (reason < 0) throw std::runtime_error(std::string("PETSc: ") + KSPConvergedReasons[reason]);
    PetscInt iterations = 0;
    check(KSPGetIterationNumber(method, &iterations));
    return iterations;
  }

 private:
  Owned<KSP, KSPDestroy> method_;
};

/// Whether the matrix is made of full, aligned blocks of this size.
bool has_blocks(const Matrix& whole, std::int32_t block) {
  bool fits = whole.size() % block == 0;
  whole.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    const std::int32_t place = entry - whole.starts[column];
    const std::int32_t length = whole.starts[column + 1] - whole.starts[column];
    const std::int32_t leader = column - column % block;
    fits = fits && length % block == 0 && row % block == place % block &&
           length == whole.starts[leader + 1] - whole.starts[leader] &&
           row / block == whole.rows[whole.starts[leader] + place - place % block] / block;
  });
  return fits;
}

/// 1 if the matrix has no blocks. PETSc unrolls its kernels for sizes up to 7.
std::int32_t block_size(const Matrix& whole) {
  std::int32_t block = 7;
  while (block > 1 && !has_blocks(whole, block)) --block;
  return block;
}

void measure(const Trial& trial, const std::string& setting, const Matrix& lower) {
  Matrix whole = mirrored(lower);
  const bool wants_blocks = setting == "sbaij blocks";
  const std::int32_t block = wants_blocks ? block_size(whole) : 1;
  if (wants_blocks && block == 1) return;

  Owned<Mat, MatDestroy> rows, half;
  check(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, whole.size(), whole.size(), whole.starts.data(),
                                  whole.rows.data(), whole.values.data(), &rows.handle));
  check(MatSetBlockSize(rows.handle, block));
  check(MatSetOption(rows.handle, MAT_SPD, PETSC_TRUE));
  if (setting.starts_with("sbaij"))
    check(MatConvert(rows.handle, MATSEQSBAIJ, MAT_INITIAL_MATRIX, &half.handle));

  Mat matrix = half.handle ? half.handle : rows.handle;
  const MatOrderingType ordering = setting == "aij RCM" ? MATORDERINGRCM : MATORDERINGNATURAL;
  measure_method(trial, "PETSc " + setting, lower,
                 [&] { return std::make_unique<PetscMethod>(matrix, ordering); });
}

void run(const Trial& trial) {
  start_blas(trial);
  // One process has no use for a network, which MPI would otherwise probe.
  restart_with({{"UCX_TLS", "self"}}, trial.command_line);
  const Matrix lower = trial.load();
  check(PetscInitializeNoArguments());
  for (const std::string& setting : trial.settings) measure(trial, setting, lower);
  check(PetscFinalize());
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"aij", "aij RCM", "sbaij", "sbaij blocks"}, run);
}
