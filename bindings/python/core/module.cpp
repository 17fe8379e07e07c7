#include "module.hpp"

#include <exception>

namespace symplan::python {
namespace {

namespace nb = nanobind;

const char* name_of(StatusCode code) {
  switch (code) {
    case StatusCode::ok: break;
    case StatusCode::not_finite: return "not_finite";
    case StatusCode::not_symmetric: return "not_symmetric";
    case StatusCode::not_positive_definite: return "not_positive_definite";
    case StatusCode::singular: return "singular";
    case StatusCode::zero_diagonal: return "zero_diagonal";
    case StatusCode::breakdown: return "breakdown";
    case StatusCode::rank_deficient: return "rank_deficient";
    case StatusCode::needs_fill: return "needs_fill";
    case StatusCode::wrong_sign: return "wrong_sign";
    case StatusCode::needs_pivoting: return "needs_pivoting";
  }
  return "ok";
}

nb::module_ errors() { return nb::module_::import_("symplan._errors"); }

void set_error(const nb::object& exception) {
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const StatusError& fault) {
    set_error(exception_for(fault));
  } catch (const Error& error) {
    set_error(errors().attr("from_message")(error.what()));
  }
}

}  // namespace

nb::object exception_for(const StatusError& fault) {
  const Status status = fault.status();
  return errors().attr("from_status")(fault.what(), name_of(status.code()), status.row(),
                                      status.column());
}

}  // namespace symplan::python

NB_MODULE(_core, module) {
  using namespace symplan::python;
  // A daemon thread may rightly still hold a factor when the interpreter ends.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(translate);
  bind_patterns(module);
  bind_plans(module);
  bind_factors(module);
  bind_batches(module);
  bind_schur(module);
  bind_least_squares(module);
  bind_qr(module);
  bind_triangular(module);
  bind_preconditioners(module);
  bind_rotations(module);
  bind_stencil(module);
}
