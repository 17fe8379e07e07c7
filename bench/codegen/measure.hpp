// The measurements that generated code and its rivals go through.
#pragma once

#include <functional>
#include <string>

#include "bench/support/matrix.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {

/// Whether L D L^T is needed. A quasi-definite matrix shows that on its diagonal.
bool is_indefinite(const Matrix& lower);

/// Reports the seconds to refactor and to solve, if the answer is right. Failures throw.
void measure_phases(const Trial& trial, const std::string& contender, const Matrix& lower,
                    const std::function<void()>& factorize,
                    const std::function<void(const double* b, double* x)>& solve);

}  // namespace symplan::bench
