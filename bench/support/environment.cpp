#include "bench/support/environment.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace symplan::bench {

void restart_with(const Environment& environment, char** command_line) {
  bool changed = false;
  for (const auto& [name, value] : environment) {
    const char* const current = std::getenv(name.c_str());
    if (current ? value == current : !value) continue;
    changed = true;
    value ? setenv(name.c_str(), value->c_str(), /*replace=*/1) : unsetenv(name.c_str());
  }
  if (!changed) return;
  execv("/proc/self/exe", command_line);
  throw std::system_error(errno, std::generic_category(), "cannot restart");
}

// getrusage() would not do: its peak survives exec, so it can be the parent's.
double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;)
    if (word == "VmHWM:" && status >> kibibytes) return 1024 * kibibytes;
  throw std::runtime_error("/proc/self/status gives no peak resident size");
}

}  // namespace symplan::bench
