// Refuses a job that cannot fit before any of its memory is touched.
#pragma once

#include <string>
#include <string_view>

namespace symplan::symbolic {

/// Smaller needs always pass, at the cost of one comparison.
inline constexpr double kLeastCheckedBytes = 16 << 20;

/// Throws, with the figures, if `job` needs more bytes than this process may still take.
void require_memory(std::string_view job, double bytes);

/// The bytes that this process could take if it held nothing else.
double memory_limit();

/// Whether so many bytes are more than that.
bool is_beyond_memory(double bytes);

/// The tightest limit, in words such as "the 977 MiB that ulimit -v allows".
std::string describe_memory_limit();

}  // namespace symplan::symbolic
