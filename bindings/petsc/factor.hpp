// What a PETSc factor matrix of ours holds, and what its operations share.
#pragma once

#include <petsc/private/matimpl.h>

#include <new>
#include <type_traits>

#include "method.hpp"
#include "shifts.hpp"

static_assert(std::is_same_v<PetscScalar, double>, "symplan needs a PETSc of real doubles");

namespace symplan::petsc {

inline constexpr PetscErrorCode kSuccess{};

struct Factor {
  Request request;
  Pattern pattern;
  std::unique_ptr<Method> method;
  Outcome outcome;

  Method& planned() const {
    if (!method) throw Error("there is no factor");
    return *method;
  }

  std::string fault() const {
    if (outcome.status.row() < 0) return "a pivot is not positive";
    return outcome.status.message() + " (counting from 1, on this rank)";
  }
};

inline Factor& factor_of(Mat f) { return *static_cast<Factor*>(f->data); }

/// No exception may pass through PETSc.
template <class Work>
PetscErrorCode guarded(Work work) {
  try {
    work();
    return kSuccess;
  } catch (const Unsupported& fault) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_SUP, "symplan: %s", fault.what());
  } catch (const Error& fault) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG, "symplan: %s", fault.what());
  } catch (const std::bad_alloc&) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_MEM, "symplan: out of memory");
  } catch (const std::exception& fault) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_LIB, "symplan: %s", fault.what());
  }
}

void set_factoring_operations(_MatOps& ops);
void set_solving_operations(_MatOps& ops);

}  // namespace symplan::petsc
