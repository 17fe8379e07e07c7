#include "numeric/buffer.hpp"

#include <sys/sysinfo.h>

#include <string>

#include <symplan/error.hpp>

namespace symplan::numeric {

Pages::Pages(std::size_t bytes, Contents contents)
    : memory_(symbolic::take_block(bytes, contents), Release{bytes}) {}

void Pages::Release::operator()(void* memory) const { symbolic::return_block(memory, bytes); }

void require_memory(std::size_t bytes) {
  static const std::size_t kInstalled = [] {
    struct sysinfo machine {};
    sysinfo(&machine);
    return (machine.totalram + machine.totalswap) * machine.mem_unit;
  }();
  if (bytes > kInstalled)
    throw Error("too large: the factor needs " + std::to_string(bytes >> 20) +
                " MiB, and this machine has " + std::to_string(kInstalled >> 20));
}

}  // namespace symplan::numeric
