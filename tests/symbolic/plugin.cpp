// A library that has another thread make a plan while it is being loaded.
#include <array>
#include <future>

#include <symplan/cholesky_plan.hpp>

extern "C" int size_of_a_plan() {
  const auto pattern = symplan::Pattern::csc(2, 2, std::array{0, 1, 2}, std::array{0, 1});
  return symplan::analyze_cholesky(pattern).size();
}

extern "C" const int kSizeAtLoad = std::async(std::launch::async, size_of_a_plan).get();
