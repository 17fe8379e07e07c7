#include "symbolic/memory_limit.hpp"

#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include <symplan/error.hpp>

#include "symbolic/cgroup.hpp"

namespace symplan::symbolic {
namespace {

std::string mebibytes(double bytes) {
  return std::to_string(std::llround(std::min(bytes / 0x1p20, 1e18))) + " MiB";
}

struct Allowance {
  double limit, used;
  const char* source;

  double left() const { return std::max(0.0, limit - used); }
  std::string in_words() const { return "the " + mebibytes(limit) + " that " + source; }
};

// The limit on the pages that the process touches. Past it, the kernel kills and does not refuse.
Allowance resident_allowance() {
  struct sysinfo machine {};
  sysinfo(&machine);
  const double swap = static_cast<double>(machine.totalswap) * machine.mem_unit;
  const double installed = static_cast<double>(machine.totalram) * machine.mem_unit + swap;
  const double granted = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup", swap);
  return granted < installed ? Allowance{granted, 0, "its cgroup allows"}
                             : Allowance{installed, 0, "this machine has"};
}

double soft_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return static_cast<double>(limit.rlim_cur);
}

// Each limit counts other pages of the process. Without /proc, none count.
std::array<Allowance, 3> allowances() {
  static const Allowance kResident = resident_allowance();
  long mapped = 0, resident = 0, of_files = 0, code = 0, unused = 0, data = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files >> code >> unused >> data;
  const auto bytes = [](long pages) { return static_cast<double>(pages * getpagesize()); };
  return {{{kResident.limit, bytes(resident - of_files), kResident.source},
           {soft_limit(RLIMIT_AS), bytes(mapped), "ulimit -v allows"},
           {soft_limit(RLIMIT_DATA), bytes(data), "ulimit -d allows"}}};
}

Allowance tightest_allowance() { return std::ranges::min(allowances(), {}, &Allowance::left); }

}  // namespace

void require_memory(std::string_view job, double bytes) {
  if (bytes < kLeastCheckedBytes) return;
  if (const Allowance allowance = tightest_allowance(); bytes > allowance.left())
    throw Error("too large: " + std::string(job) + " needs " + mebibytes(bytes) +
                ", and the process has " + mebibytes(allowance.left()) + " left of " +
                allowance.in_words());
}

double memory_limit() { return std::ranges::min(allowances(), {}, &Allowance::limit).limit; }

bool is_beyond_memory(double bytes) {
  return bytes >= kLeastCheckedBytes && bytes > memory_limit();
}

std::string describe_memory_limit() { return tightest_allowance().in_words(); }

}  // namespace symplan::symbolic
