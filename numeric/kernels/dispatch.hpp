// From the tables of kernels that a source makes for each instruction set to the one that runs.
#pragma once

#include "numeric/instruction_set.hpp"

namespace symplan::numeric {

/// The first two are null where they were not compiled.
template <class Table>
const Table& chosen_table(const Table* avx512, const Table* avx2, const Table& baseline) {
  const InstructionSet set = chosen_instruction_set();
  if (set >= InstructionSet::avx512 && avx512 != nullptr) return *avx512;
  return set >= InstructionSet::avx2 && avx2 != nullptr ? *avx2 : baseline;
}

}  // namespace symplan::numeric

/// Goes under HWY_ONCE, and defines `const Kernels<T>& best<T>()`. `table` is a variable template
/// in the namespace of each target. It must be constexpr, so that no code of a target runs when the
/// program is loaded.
#define SYMPLAN_CHOOSE_KERNELS(table, Kernels, best)                                      \
  template <class T>                                                                      \
  const Kernels<T>& best() {                                                              \
    return chosen_table<Kernels<T>>(HWY_CHOOSE_AVX3(table<T>), HWY_CHOOSE_AVX2(table<T>), \
                                    HWY_STATIC_DISPATCH(table<T>));                       \
  }                                                                                       \
  template const Kernels<double>& best();                                                 \
  template const Kernels<float>& best();
