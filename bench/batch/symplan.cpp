// Times CholeskyBatch, or LdltBatch for a KKT matrix, through the public interface. The setting
// "pivoting" times LdltBatch with its defaults, and the loops of Ldlt that it replaces.
#include <symplan/batch.hpp>

#include "bench/batch/problem.hpp"
#include "bench/cholesky/symplan_solver.hpp"

namespace symplan::bench {
namespace {

constexpr std::int64_t kCount = BatchProblem::kCount;
const std::string kPivoting = "pivoting, ";

void measure(BatchProblem& problem, FactorBatch<double>&& batch, const std::string& prefix = "") {
  const std::int64_t n = problem.lower().size();
  const MatrixView values(problem.values(0).data(), std::ssize(problem.values(0)), kCount);
  const MatrixView b(problem.b(0).data(), n, kCount);
  const MatrixView x(problem.x(0).data(), n, kCount);
  std::vector<Status> statuses(kCount);
  const auto require_all = [&](std::int64_t failures) {
    if (failures > 0) std::ranges::for_each(statuses, require<Status>);
  };
  problem.measure("symplan", prefix + kTogether,
                  [&] { require_all(batch.factorize_and_solve(values, b, x, statuses)); });
  problem.measure("symplan", prefix + kApart, [&] {
    require_all(batch.factorize(values, statuses));
    batch.solve(b, x);
  });
}

// One factor serves all systems, unless each must be kept.
void measure_loops(BatchProblem& problem, const CholeskyPlan& plan) {
  std::vector<Ldlt<double>> factors;
  while (std::ssize(factors) < kCount) factors.emplace_back(plan, LdltOptions{.threads = 1});
  problem.measure("Ldlt loop", kPivoting + kTogether, [&] {
    for (std::int64_t k = 0; k < kCount; ++k) {
      require(factors.front().factorize(problem.values(k)));
      factors.front().solve(problem.b(k), problem.x(k));
    }
  });
  problem.measure("Ldlt loop", kPivoting + kApart, [&] {
    for (std::int64_t k = 0; k < kCount; ++k) require(factors[k].factorize(problem.values(k)));
    for (std::int64_t k = 0; k < kCount; ++k) factors[k].solve(problem.b(k), problem.x(k));
  });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan;
  using namespace symplan::bench;
  return run_trial(argc, argv, {"plain", "pivoting"}, [](const Trial& trial) {
    BatchProblem problem(trial);
    const int threads = trial.threads;
    const CholeskyPlan plan = plan_for(problem.lower(), threads, kManyFactorizations);
    if (trial.wants("pivoting")) {
      if (threads == 1) measure_loops(problem, plan);
      measure(problem, LdltBatch(plan, kCount, {.threads = threads}), kPivoting);
    }
    if (!trial.wants("plain")) return;
    if (!is_indefinite(problem.lower()))
      measure(problem, CholeskyBatch(plan, kCount, {.threads = threads}));
    else
      measure(problem, LdltBatch(plan, kCount, {.threads = threads, .pivoting = Pivoting::none}));
  });
}
