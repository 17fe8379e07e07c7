// A failed Status as an exception.
#pragma once

#include <string>

#include <symplan/error.hpp>

namespace symplan {

/// A fault in a matrix's values, from a call that returns no Status: for one, a solve that shows
/// the matrix to be singular.
class StatusError : public Error {
 public:
  explicit StatusError(Status status) : StatusError(status, status.message()) {}
  StatusError(Status status, const std::string& message) : Error(message), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

}  // namespace symplan
