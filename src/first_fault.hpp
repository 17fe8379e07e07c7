// The error that a batch's solve throws when all of its systems are done.
#pragma once

#include <cstdint>
#include <limits>
#include <mutex>
#include <string>

#include <symplan/error.hpp>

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
      }
      return false;
    }
  }

  void throw_if_any(const char* noun = "system") const {
    if (!cause_.empty()) throw Error(noun + (' ' + std::to_string(system_ + 1)) + ": " + cause_);
  }

 private:
  std::mutex mutex_;
  std::int64_t system_ = std::numeric_limits<std::int64_t>::max();
  std::string cause_;
};

}  // namespace symplan
