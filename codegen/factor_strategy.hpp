// Decides how much of a factor goes on the tape, and how much of the tape is unrolled.
#pragma once

#include "codegen/factor_layout.hpp"

namespace symplan::codegen {

struct FactorStrategy {
  FactorLayout layout;
  bool unrolls_factor = false, unrolls_solve = false;
  Offset unrolled = 0;  // operations
};

/// The strategy with the least predicted time, among those within the budget.
FactorStrategy choose_strategy(const symbolic::Analysis& analysis, Offset unroll_budget);

}  // namespace symplan::codegen
