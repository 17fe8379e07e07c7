#include <new>
#include <string>

#include <symplan/cholesky.hpp>

#include "src/cli/methods.hpp"
#include "src/cli/system.hpp"

namespace symplan::cli {
namespace {

Cholesky<double> factorize(const SparseMatrix<double>& a, const CholeskyPlan& plan,
                           const SolveOptions& options, Phases& phases) {
  try {
    Cholesky<double> factor(plan, {.threads = options.threads,
                                   .progress = [&](double share) { phases.show_progress(share); }});
    require(factor.factorize(a.values()));
    return factor;
  } catch (const std::bad_alloc&) {
    throw Error("out of memory for a factor of " + std::to_string(plan.factor_entries()) +
                " entries");
  }
}

}  // namespace

void solve_by_cholesky(const Problem& problem, const SolveOptions& options, Phases& phases,
                       Report& report) {
  phases.start("analyze");
  const CholeskyPlan plan = plan_cholesky(problem.a.pattern(), options, report);

  phases.start("factor");
  const Cholesky<double> factor = factorize(problem.a, plan, options, phases);

  phases.start("solve");
  factor.solve(problem.b, problem.x);
  phases.stop();
}

}  // namespace symplan::cli
