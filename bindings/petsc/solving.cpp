// PETSc's solves with a factor.
#include <algorithm>
#include <limits>

#include "factor.hpp"

namespace symplan::petsc {
namespace {

/// A solve that has no finite answer gives infinities, as in PETSc. A Krylov method then stops on
/// every rank, where an error on one rank would leave the others waiting.
PetscErrorCode solve_arrays(Mat f, System system, PetscInt columns, const double* b,
                            PetscInt b_stride, double* x, PetscInt x_stride) {
  const PetscInt size = f->rmap->n;
  if (size == 0) return kSuccess;
  PetscCall(guarded([&] {
    Method& method = factor_of(f).planned();
    const MatrixView solutions(x, size, columns, x_stride);
    try {
      if (f->factorerrortype == MAT_FACTOR_NOERROR)
        return method.solve(system, {b, size, columns, b_stride}, solutions);
    } catch (const Unsupported&) {
      throw;
    } catch (const Error& fault) {
      static_cast<void>(PetscInfo(f, "%s\n", fault.what()));
    }
    for (PetscInt k = 0; k < columns; ++k)
      std::ranges::fill(solutions.column(k), std::numeric_limits<double>::infinity());
  }));
  const double sweeps = factor_of(f).request.kind == Kind::ilu ? 1 : 2;
  return PetscLogFlops(2 * sweeps * columns * factor_of(f).method->entries());
}

template <System kSystem>
PetscErrorCode solve_vector(Mat f, Vec b, Vec x) {
  const PetscScalar* b_array = nullptr;
  PetscScalar* x_array = nullptr;
  PetscCall(VecGetArrayRead(b, &b_array));
  PetscCall(VecGetArrayWrite(x, &x_array));
  const PetscErrorCode code = solve_arrays(f, kSystem, 1, b_array, f->rmap->n, x_array, f->rmap->n);
  PetscCall(VecRestoreArrayWrite(x, &x_array));
  PetscCall(VecRestoreArrayRead(b, &b_array));
  return code;
}

template <System kSystem>
PetscErrorCode solve_matrix(Mat f, Mat b, Mat x) {
  PetscInt b_stride = 0, x_stride = 0;
  const PetscScalar* b_array = nullptr;
  PetscScalar* x_array = nullptr;
  PetscCall(MatDenseGetLDA(b, &b_stride));
  PetscCall(MatDenseGetLDA(x, &x_stride));
  PetscCall(MatDenseGetArrayRead(b, &b_array));
  PetscCall(MatDenseGetArray(x, &x_array));
  const PetscErrorCode code =
      solve_arrays(f, kSystem, b->cmap->N, b_array, b_stride, x_array, x_stride);
  PetscCall(MatDenseRestoreArray(x, &x_array));
  PetscCall(MatDenseRestoreArrayRead(b, &b_array));
  return code;
}

}  // namespace

void set_solving_operations(_MatOps& ops) {
  ops.solve = solve_vector<System::plain>;
  ops.solvetranspose = solve_vector<System::transposed>;
  ops.forwardsolve = solve_vector<System::forward>;
  ops.backwardsolve = solve_vector<System::backward>;
  ops.matsolve = solve_matrix<System::plain>;
  ops.matsolvetranspose = solve_matrix<System::transposed>;
}

}  // namespace symplan::petsc
