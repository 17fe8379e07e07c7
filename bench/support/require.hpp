// From symplan's outcomes to the exceptions that fail a trial.
#pragma once

#include <stdexcept>

namespace symplan::bench {

template <class Outcome>
void require(const Outcome& outcome) {
  if (!outcome) throw std::runtime_error(outcome.message());
}

}  // namespace symplan::bench
