// The methods that factor a symmetric matrix.
#include <new>
#include <string>

#include <symplan/cholesky.hpp>
#include <symplan/ldlt.hpp>

#include "src/cli/gpu.hpp"
#include "src/cli/methods.hpp"
#include "src/cli/system.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan::cli {
namespace {

class Job {
 public:
  Job(const Problem& problem, const SolveOptions& options, Phases& phases, Report& report)
      : problem_(problem), options_(options), phases_(phases), report_(report), plan_(analyze()) {}

  Status try_cholesky() {
    if (options_.device == Device::cuda) return cholesky_on_gpu(plan_, problem_, phases_);
    return attempt<Cholesky<double>, CholeskyOptions>([](const auto& /*factor*/) {});
  }

  Status try_ldlt() {
    if (options_.device == Device::cuda) return ldlt_on_gpu(plan_, problem_, phases_);
    return attempt<Ldlt<double>, LdltOptions>([&](const Ldlt<double>& factor) {
      report_.add("changed_pivots", factor.changed_pivots());
    });
  }

 private:
  CholeskyPlan analyze() {
    phases_.start("analyze");
    CholeskyPlan plan = plan_cholesky(problem_.a.pattern(), options_, report_);
    phases_.start("factor");
    return plan;
  }

  template <class Factor, class Options, class Describe>
  Status attempt(Describe describe) {
    try {
      Factor factor(plan_, Options{.threads = options_.threads, .progress = [&](double share) {
                                     phases_.show_progress(share);
                                   }});
      if (const Status status = factor.factorize(problem_.a.values()); !status) return status;
      describe(factor);
      phases_.start("solve");
      factor.solve(problem_.b, problem_.x);
      phases_.stop();
      return {};
    } catch (const std::bad_alloc&) {
      throw Error("out of memory for a factor of " + std::to_string(plan_.factor_entries()) +
                  " entries: the job needs more than " + symbolic::describe_memory_limit());
    }
  }

  const Problem& problem_;
  const SolveOptions& options_;
  Phases& phases_;
  Report& report_;
  CholeskyPlan plan_;
};

}  // namespace

void solve_by_cholesky(const Problem& problem, const SolveOptions& options, Phases& phases,
                       Report& report) {
  Job job(problem, options, phases, report);
  const Status status = job.try_cholesky();
  // The GPU cannot pivot, so only the user can vouch for its L D L^T.
  if (options.method != "auto" || options.device == Device::cuda || !calls_for_ldlt(status))
    return require(status);
  report.replace("method", std::string("ldlt"));
  report.add("cholesky_failed", status.message());
  require(job.try_ldlt());
}

void solve_by_ldlt(const Problem& problem, const SolveOptions& options, Phases& phases,
                   Report& report) {
  require(Job(problem, options, phases, report).try_ldlt());
}

}  // namespace symplan::cli
