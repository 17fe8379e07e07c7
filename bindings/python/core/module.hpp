// The parts of the module symplan._core, and how they report a Status.
#pragma once

#include <nanobind/nanobind.h>

#include <symplan/status_error.hpp>

namespace symplan::python {

/// A failure reaches Python as a symplan.FactorizationError.
template <class AnyStatus>
void require(const AnyStatus& status) {
  if (!status) throw StatusError(status, status.message());
}

void bind_patterns(nanobind::module_& module);
void bind_plans(nanobind::module_& module);
void bind_factors(nanobind::module_& module);
void bind_batches(nanobind::module_& module);
void bind_schur(nanobind::module_& module);
void bind_least_squares(nanobind::module_& module);
void bind_qr(nanobind::module_& module);
void bind_triangular(nanobind::module_& module);
void bind_preconditioners(nanobind::module_& module);
void bind_rotations(nanobind::module_& module);
void bind_stencil(nanobind::module_& module);

/// The Python exception for a fault. The caller holds the GIL.
nanobind::object exception_for(const StatusError& fault);

}  // namespace symplan::python
