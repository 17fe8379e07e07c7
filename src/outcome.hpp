// Whether an executor has numbers to answer with.
#pragma once

#include <optional>
#include <string>

#include <symplan/error.hpp>

namespace symplan {

/// How the last call that took values ended. That call must begin with forget(), so that whatever
/// goes wrong, the previous matrix cannot pass for the new one.
template <class Result = Status>
class Outcome {
 public:
  void forget() { last_.reset(); }
  const Result& record(const Result& result) { return last_.emplace(result); }

  bool is(StatusCode code) const { return last_ && last_->code() == code; }
  bool succeeded() const { return last_ && *last_; }

  void require_factor() const {
    if (!succeeded()) refuse("there is no factor: ", "factorize");
  }
  /// `call` is the name of the one that takes values.
  void require_values(const char* call) const {
    if (!succeeded()) refuse("there are no values: ", call);
  }

 private:
  [[noreturn, gnu::noinline]] void refuse(const char* lack, const char* call) const {
    throw Error(lack + (last_ ? last_->message() : call + std::string(" has not succeeded")));
  }

  std::optional<Result> last_;  // empty unless the call ran to its end
};

}  // namespace symplan
