#include "src/c/boundary.hpp"

#include <new>
#include <string>

#include <symplan/status_error.hpp>

namespace symplan::c {
namespace {

symplan_status status_of(StatusCode code) {
  switch (code) {
    case StatusCode::ok: break;
    case StatusCode::not_finite: return SYMPLAN_NOT_FINITE;
    case StatusCode::not_symmetric: return SYMPLAN_NOT_SYMMETRIC;
    case StatusCode::not_positive_definite: return SYMPLAN_NOT_POSITIVE_DEFINITE;
    case StatusCode::singular:
    case StatusCode::rank_deficient: return SYMPLAN_SINGULAR;
    case StatusCode::zero_diagonal: return SYMPLAN_ZERO_DIAGONAL;
    case StatusCode::breakdown: return SYMPLAN_BREAKDOWN;
    case StatusCode::needs_fill: return SYMPLAN_NEEDS_FILL;
    case StatusCode::wrong_sign: return SYMPLAN_WRONG_SIGN;
    case StatusCode::needs_pivoting: return SYMPLAN_NEEDS_PIVOTING;
  }
  return code == StatusCode::ok ? SYMPLAN_OK : SYMPLAN_BREAKDOWN;
}

symplan_status report_place(symplan_error* error, Status status, std::string_view message) {
  report(error, status_of(status.code()), message);
  if (error != nullptr) error->row = status.row(), error->column = status.column();
  return status_of(status.code());
}

}  // namespace

symplan_status report(symplan_error* error, symplan_status status, std::string_view message) {
  if (error == nullptr) return status;
  error->status = status;
  error->row = error->column = -1;
  error->message[message.copy(error->message, sizeof error->message - 1)] = '\0';
  return status;
}

symplan_status report(symplan_error* error, Status status) {
  // A message is the only thing that allocates.
  if (status || error == nullptr) return report(error, status_of(status.code()), "");
  return report_place(error, status, status.message());
}

symplan_status report_current_exception(symplan_error* error) {
  try {
    throw;
  } catch (const StatusError& fault) {
    return report_place(error, fault.status(), fault.what());
  } catch (const NotFinite& fault) {
    return report(error, SYMPLAN_NOT_FINITE, fault.what());
  } catch (const Error& fault) {
    return report(error, SYMPLAN_INVALID, fault.what());
  } catch (const std::bad_alloc&) {
    return report(error, SYMPLAN_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& fault) {
    return report(error, SYMPLAN_SYSTEM_FAILURE, fault.what());
  } catch (...) {
    return report(error, SYMPLAN_SYSTEM_FAILURE, "an unknown exception");
  }
}

void throw_null(const char* name) { throw Error(std::string(name) + " is null"); }

void throw_negative(const char* name, std::int64_t size) {
  throw Error("wrong size: " + std::string(name) + " has " + std::to_string(size) + " entries");
}

void throw_unknown(const char* name, int constant) {
  throw Error("there is no " + std::string(name) + " numbered " + std::to_string(constant));
}

}  // namespace symplan::c
