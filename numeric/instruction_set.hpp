// Which of the three builds of the vector kernels runs.
#pragma once

namespace symplan::numeric {

enum class InstructionSet { baseline, avx2, avx512 };

/// The widest that this processor has.
InstructionSet widest_instruction_set();

/// The one that new executors take: the widest, unless a test has asked for another.
InstructionSet chosen_instruction_set();
void choose_instruction_set(InstructionSet set);

}  // namespace symplan::numeric
