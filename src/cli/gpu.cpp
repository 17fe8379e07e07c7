#include "src/cli/gpu.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include <symplan/cuda.hpp>

#include "numeric/singularity.hpp"
#include "src/factor/refinement.hpp"

namespace symplan::cli {
namespace {

template <class Solver>
Status solve_unless(Status loaded, const Solver& solver, const Problem& problem, Phases& phases) {
  if (!loaded) return loaded;
  phases.start("solve");
  solver.solve(problem.b, problem.x);
  phases.stop();
  return {};
}

// Pivots alone let some singular matrices pass. The residuals of refinement then keep their share
// of the null vector, and do not die out. The library leaves this test to its caller.
void require_convergence(const factor::KeptMatrix<double>& a, const cuda::Ldlt<double>& ldlt) {
  constexpr double kDead = 1e-10;
  const std::span<const double> scales = a.scales();
  std::vector<double> r(scales.size()), x(scales.size());
  for (std::size_t i = 0; i < r.size(); ++i) r[i] = (1 + numeric::scattered(i)) / scales[i];
  for (double before = HUGE_VAL;;) {
    double square = 0;
    for (std::size_t i = 0; i < r.size(); ++i) square += std::pow(r[i] * scales[i], 2);
    const double size = std::sqrt(square);
    if (size < kDead) return;
    if (!(size < std::exchange(before, size) / 2))
      throw Error("the matrix is singular or not quasi-definite: the GPU does not pivot");
    ldlt.solve(r, x);
    a.subtract_product(r.data(), x.data(), r.data());
  }
}

}  // namespace

void require_gpu() { cuda::require_device(); }

Status cholesky_on_gpu(const CholeskyPlan& plan, const Problem& problem, Phases& phases) {
  cuda::Cholesky<double> factor(plan);
  return solve_unless(factor.factorize(problem.a.values()), factor, problem, phases);
}

Status ldlt_on_gpu(const CholeskyPlan& plan, const Problem& problem, Phases& phases) {
  cuda::Ldlt<double> ldlt(plan, {.pivoting = Pivoting::none});
  if (const Status status = ldlt.factorize(problem.a.values()); !status) return status;
  factor::KeptMatrix<double> a(problem.a.pattern(), Triangle::both, /*threads=*/1);
  require(a.set_values(problem.a.values(), 0));
  require_convergence(a, ldlt);

  phases.start("solve");
  std::vector<double> scratch(factor::refinement_scratch_size(a.size(), problem.b.columns()));
  const auto correct = [&](MatrixView<double> r) { ldlt.solve(r, r); };
  // The command itself judges the backward error.
  static_cast<void>(factor::refine<double>(a, correct, problem.b, problem.x, scratch));
  phases.stop();
  return {};
}

Status substitute_on_gpu(const TriangularPlan& plan, const Problem& problem, Phases& phases) {
  cuda::TriangularSolver<double> solver(plan);
  return solve_unless(solver.set_values(problem.a.values()), solver, problem, phases);
}

StencilResult relax_on_gpu(MatrixView<double> u, const StencilGoal& goal) {
  return cuda::JacobiStencil<double>({u.rows(), u.columns()}).solve(u, goal);
}

}  // namespace symplan::cli
