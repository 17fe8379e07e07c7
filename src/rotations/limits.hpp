// Counts that must fit an index.
#pragma once

#include <string>

#include <symplan/error.hpp>
#include <symplan/pattern.hpp>

namespace symplan {

inline std::int32_t checked_count(const char* of_what, std::int64_t count) {
  if (count < 0) throw Error("wrong size: " + std::to_string(count) + ' ' + of_what);
  if (count > kMaxIndex)
    throw Error("too large: " + std::to_string(count) + ' ' + of_what + ", where the limit is " +
                std::to_string(kMaxIndex));
  return static_cast<std::int32_t>(count);
}

}  // namespace symplan
