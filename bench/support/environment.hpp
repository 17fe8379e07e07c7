// The process that a contender runs in.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace symplan::bench {

/// Environment variables; those without a value are to be unset.
using Environment = std::map<std::string, std::optional<std::string>>;

/// Returns if the process already has this environment, and otherwise restarts the program with
/// it. Libraries read their variables as they load, which is before main().
void restart_with(const Environment& environment, char** command_line);

/// The most memory that this process has had resident.
double peak_resident_bytes();

}  // namespace symplan::bench
