// Times the plain loop.
#include "bench/stencil/plain.hpp"

#include "bench/stencil/measure.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_stencil_trial<PlainLoop>(argc, argv, "plain loop");
}
