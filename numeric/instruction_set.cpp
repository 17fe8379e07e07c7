#include "numeric/instruction_set.hpp"

#include <atomic>

namespace symplan::numeric {
namespace {

std::atomic<InstructionSet>& choice() {
  static std::atomic<InstructionSet> set = widest_instruction_set();
  return set;
}

}  // namespace

// The compiler is asked, and not Highway, whose shared library spends milliseconds on measuring
// the clock whenever a program loads it.
InstructionSet widest_instruction_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")
               ? InstructionSet::avx512
               : InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

InstructionSet chosen_instruction_set() { return choice(); }

void choose_instruction_set(InstructionSet set) { choice() = set; }

}  // namespace symplan::numeric
