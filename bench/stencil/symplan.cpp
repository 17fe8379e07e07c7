// Times symplan's stencil, through its public interface.
#include <utility>

#include <symplan/stencil.hpp>

#include "bench/stencil/measure.hpp"

namespace symplan::bench {
namespace {

GridShape shape_of(const GridProblem& problem) {
  if (problem.nz > 0) return {problem.nx, problem.ny, problem.nz};
  return {problem.nx, problem.ny};
}

template <class T>
class Planned {
 public:
  Planned(const GridProblem& problem, std::vector<T> u, int threads)
      : steps_(problem.steps),
        u_(std::move(u)),
        stencil_(shape_of(problem), {.threads = threads}) {}

  std::span<const T> run(std::span<const T> source) {
    if (source.empty())
      stencil_.run(u_, steps_);
    else
      stencil_.run(u_, source, steps_);
    return u_;
  }

 private:
  std::int64_t steps_;
  std::vector<T> u_;
  JacobiStencil<T> stencil_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_stencil_trial<Planned>(argc, argv, "symplan");
}
