#include "symbolic/cgroup.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace symplan::symbolic {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Each ancestor of a group limits it too. A container may see only the root, which is then its own
// group. A setting that is "max" or missing is no limit.
double least_setting(const std::filesystem::path& root, std::filesystem::path group,
                     const char* setting) {
  double least = kUnlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (std::uint64_t bytes = 0; std::ifstream(root / group / setting) >> bytes)
      least = std::min(least, static_cast<double>(bytes));
    if (group.empty()) return least;
  }
}

}  // namespace

double cgroup_memory_limit(const std::filesystem::path& membership,
                           const std::filesystem::path& mount, double installed_swap) {
  double limit = kUnlimited;
  std::ifstream lines(membership);
  for (std::string number, controllers, group; std::getline(lines, number, ':') &&
                                               std::getline(lines, controllers, ':') &&
                                               std::getline(lines, group);) {
    if (controllers.empty()) {
      const double swap = std::min(installed_swap, least_setting(mount, group, "memory.swap.max"));
      limit = std::min(limit, least_setting(mount, group, "memory.max") + swap);
    } else if ((',' + controllers + ',').find(",memory,") != std::string::npos) {
      const std::filesystem::path root = mount / controllers;
      limit = std::min({limit, least_setting(root, group, "memory.limit_in_bytes") + installed_swap,
                        least_setting(root, group, "memory.memsw.limit_in_bytes")});
    }
  }
  return limit;
}

}  // namespace symplan::symbolic
