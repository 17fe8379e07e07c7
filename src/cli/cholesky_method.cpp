#include <symplan/cholesky.hpp>

#include "src/cli/methods.hpp"
#include "src/cli/system.hpp"

namespace symplan::cli {

void solve_by_cholesky(const Problem& problem, const SolveOptions& options, Phases& phases,
                       Report& report) {
  phases.start("analyze");
  const CholeskyPlan plan = plan_cholesky(problem.a.pattern(), options, report);

  phases.start("factor");
  Cholesky<double> factor(plan, {.threads = options.threads,
                                 .progress = [&](double share) { phases.show_progress(share); }});
  if (const Status status = factor.factorize(problem.a.values()); !status)
    throw Error(status.message());

  phases.start("solve");
  factor.solve(problem.b, problem.x);
  phases.stop();
}

}  // namespace symplan::cli
