// The tasks of a solve: in from b, up the tree with L, down it with D L^T, and out to x.
#pragma once

#include "symbolic/schedule.hpp"
#include "symbolic/structure.hpp"

namespace symplan::symbolic {

struct SolveStep {
  enum class Kind : std::uint8_t {
    join,            // only gathers edges
    load,            // reads `rows` of b
    forward,         // fills a cluster's area and, unless it is tiled, solves with L
    forward_tiles,   // solves with the tiles of L where the blocks `rows` meet `strips`
    backward,        // fetches a cluster's boundary and, unless it is tiled, solves with D L^T
    backward_tiles,  // solves with the transposed tiles
    store,           // writes `rows` of x
    all,             // load, forward, backward and store, where the plan has one small cluster
  };

  Kind kind = Kind::join;
  Index cluster = 0;
  Range rows = {}, strips = {};
};

using SolveProgram = Program<SolveStep>;

SolveProgram build_solve_program(const Structure& structure, const Granularity& granularity);

}  // namespace symplan::symbolic
