// A dense matrix is one front, with no rows below its pivots.
#pragma once

#include <vector>

#include "symbolic/factor_program.hpp"

namespace symplan::symbolic {

/// Some columns of L as one panel of slivers, with room for slivers of any width.
struct DenseStrip {
  Range columns;
  Offset start;
};

struct DensePlan {
  Index size = 0;
  std::vector<DenseStrip> strips;
  Offset cells = 0;
  Program<FactorStep> program;  // of tiles; empty unless there are several strips
};

DensePlan plan_dense(Index size, const Granularity& granularity = {});

}  // namespace symplan::symbolic
