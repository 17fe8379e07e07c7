// The BLAS that a peer runs on. A program links one implementation: OpenBLAS's or MKL's.
#pragma once

#include <string>

#include "bench/support/trial.hpp"

namespace symplan::bench {

std::string blas_name();

/// Gives the BLAS its best kernels and the trial's threads. It may restart the program, so it
/// comes before any other work.
void start_blas(const Trial& trial);

}  // namespace symplan::bench
