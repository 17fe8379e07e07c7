// The error that a batch's solve throws when all of its systems are done.
#pragma once

#include <cstdint>
#include <limits>
#include <mutex>
#include <string>

#include <symplan/status_error.hpp>

namespace symplan {

/// Remembers the error of the first system, whichever thread meets it.
class FirstFault {
 public:
  /// Calls work(), and returns false if that throws an Error.
  template <class Work>
  bool attempt(std::int64_t system, const Work& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      if (system < system_) {
        system_ = system;
        cause_ = error.what();
        const auto* const fault = dynamic_cast<const StatusError*>(&error);
        status_ = fault ? fault->status() : Status();
      }
      return false;
    }
  }

  void throw_if_any(const char* noun = "system") const {
    if (cause_.empty()) return;
    const std::string message = noun + (' ' + std::to_string(system_ + 1)) + ": " + cause_;
    if (!status_) throw StatusError(status_, message);
    throw Error(message);
  }

 private:
  std::mutex mutex_;
  std::int64_t system_ = std::numeric_limits<std::int64_t>::max();
  std::string cause_;
  Status status_;  // a success, unless the error had one
};

}  // namespace symplan
