// Makes, describes and destroys PETSc's factor matrix, and registers the package.
#include <symplan_petsc.h>

#include <algorithm>
#include <utility>

#include "factor.hpp"

namespace symplan::petsc {
namespace {

PetscErrorCode get_inertia(Mat f, PetscInt* negative, PetscInt* zero, PetscInt* positive) {
  return guarded([&] {
    if (f->factorerrortype != MAT_FACTOR_NOERROR) throw Error("there is no factor: it has failed");
    const Inertia inertia = factor_of(f).planned().inertia();
    if (negative != nullptr) *negative = inertia.negative;
    if (zero != nullptr) *zero = 0;
    if (positive != nullptr) *positive = inertia.positive;
  });
}

PetscErrorCode get_info(Mat f, MatInfoType /*type*/, MatInfo* info) {
  const Factor& factor = factor_of(f);
  *info = {};
  info->block_size = 1;
  if (!factor.method) return kSuccess;
  const std::int64_t whole = factor.pattern.entries();
  const std::int64_t read =
      factor.request.kind == Kind::ilu ? whole : (whole + factor.pattern.rows()) / 2;
  info->nz_used = info->nz_allocated = factor.method->entries();
  info->fill_ratio_needed = info->nz_used / std::max<std::int64_t>(read, 1);
  return kSuccess;
}

PetscErrorCode view(Mat f, PetscViewer viewer) {
  const Factor& factor = factor_of(f);
  PetscBool is_text = PETSC_FALSE;
  PetscCall(
      PetscObjectTypeCompare(reinterpret_cast<PetscObject>(viewer), PETSCVIEWERASCII, &is_text));
  if (!is_text || !factor.method) return kSuccess;
  std::string text;
  PetscCall(guarded(
      [&] { text = factor.outcome.status ? factor.method->description() : factor.fault(); }));
  return PetscViewerASCIIPrintf(viewer, "symplan: %s; shift %g; threads %d\n", text.c_str(),
                                factor.outcome.shift, factor.request.threads);
}

PetscErrorCode get_solver_type(Mat /*f*/, MatSolverType* type) {
  *type = MATSOLVERSYMPLAN;
  return kSuccess;
}

PetscErrorCode destroy(Mat f) {
  delete static_cast<Factor*>(std::exchange(f->data, nullptr));
  return PetscObjectComposeFunction(reinterpret_cast<PetscObject>(f), "MatFactorGetSolverType_C",
                                    nullptr);
}

void set_operations(_MatOps& ops) {
  set_factoring_operations(ops);
  set_solving_operations(ops);
  ops.getinertia = get_inertia;
  ops.getinfo = get_info;
  ops.view = view;
  ops.destroy = destroy;
}

PetscErrorCode create(Mat a, MatFactorType type, Mat* result) {
  Mat f = nullptr;
  PetscCall(MatCreate(PetscObjectComm(reinterpret_cast<PetscObject>(a)), &f));
  const auto object = reinterpret_cast<PetscObject>(f);
  PetscCall(MatSetSizes(f, a->rmap->n, a->cmap->n, a->rmap->n, a->cmap->n));
  PetscCall(PetscStrallocpy(MATSOLVERSYMPLAN, &object->type_name));
  PetscCall(MatSetUp(f));
  PetscCall(guarded([&] { f->data = new Factor; }));
  set_operations(*f->ops);
  PetscCall(PetscObjectComposeFunction(object, "MatFactorGetSolverType_C", get_solver_type));
  PetscCall(PetscFree(f->solvertype));
  PetscCall(PetscStrallocpy(MATSOLVERSYMPLAN, &f->solvertype));
  f->factortype = type;
  f->assembled = f->preallocated = f->canuseordering = PETSC_TRUE;

  const bool is_complete = type == MAT_FACTOR_CHOLESKY;
  if (!is_complete) factor_of(f).request.kind = type == MAT_FACTOR_ICC ? Kind::icc : Kind::ilu;
  // PETSc frees this string, whatever its declaration says.
  PetscCall(PetscStrallocpy(is_complete ? MATORDERINGEXTERNAL : MATORDERINGNATURAL,
                            const_cast<char**>(&f->preferredordering[type])));
  *result = f;
  return kSuccess;
}

}  // namespace
}  // namespace symplan::petsc

PetscErrorCode SymplanPetscRegister() {
  // PETSc takes a list of packages that is not empty for one that holds its own already.
  PetscCall(MatInitializePackage());
  for (const MatType matrix : {MATSEQAIJ, MATSEQBAIJ, MATSEQSBAIJ})
    for (const MatFactorType factor : {MAT_FACTOR_CHOLESKY, MAT_FACTOR_ICC, MAT_FACTOR_ILU})
      PetscCall(MatSolverTypeRegister(MATSOLVERSYMPLAN, matrix, factor, symplan::petsc::create));
  return symplan::petsc::kSuccess;
}

/// What -dll_append calls.
PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_symplan_petsc() {
  return SymplanPetscRegister();
}
