#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <symplan/iterative.hpp>
#include <symplan/preconditioners.hpp>

#include "src/cli/methods.hpp"
#include "src/value_faults.hpp"
#include "symbolic/mirrors.hpp"

namespace symplan::cli {
namespace {

using AnyPreconditioner = std::unique_ptr<const Preconditioner<double>>;
using MakePreconditioner = AnyPreconditioner(const SparseMatrix<double>&, int threads, Report&);

template <class Kind>
AnyPreconditioner make(const SparseMatrix<double>& a, int threads, Report& report) {
  auto preconditioner = std::make_unique<Kind>(Kind(a.pattern(), {.threads = threads}));
  if (const Status status = preconditioner->factorize(a.values()); !status)
    throw Error("the preconditioner failed: " + status.message() +
                "; try another, or --preconditioner none");
  if constexpr (requires { preconditioner->shift(); }) report.add("shift", preconditioner->shift());
  return preconditioner;
}

const std::map<std::string, MakePreconditioner*>& preconditioners_by_name() {
  static const std::map<std::string, MakePreconditioner*> preconditioners{
      {"none", nullptr},
      {"jacobi", make<Jacobi<>>},
      {"block-jacobi", make<BlockJacobi<>>},
      {"gauss-seidel", make<SymmetricGaussSeidel<>>},
      {"ic0", make<IncompleteCholesky<>>},
      {"ilu0", make<IncompleteLu<>>}};
  return preconditioners;
}

// Conjugate gradients sees only products, so it cannot check this for itself.
void require_symmetric(const SparseMatrix<double>& a) {
  require(find_not_symmetric(a.pattern(), symbolic::mirrors_of(a.pattern()), a.values()));
}

void iterate(iterative::Method method, const char* default_preconditioner, const Problem& problem,
             const SolveOptions& options, Phases& phases, Report& report) {
  phases.start("setup");
  const MatrixProduct<double> a(problem.a, {.threads = options.threads});
  if (method == iterative::Method::conjugate_gradients) require_symmetric(problem.a);
  const std::string name = options.preconditioner.value_or(default_preconditioner);
  report.add("preconditioner", name);
  AnyPreconditioner preconditioner;
  if (MakePreconditioner* const make = preconditioners_by_name().at(name))
    preconditioner = make(problem.a, options.threads, report);
  const auto m = preconditioner ? LinearMap<double>(*preconditioner) : LinearMap<double>();

  phases.start("solve");
  const IterativeOptions settings{.threads = options.threads,
                                  .tolerance = options.tolerance,
                                  .max_iterations = options.max_iterations};
  std::int64_t iterations = 0;
  double residual = 0;
  for (std::int64_t k = 0; k < problem.b.columns(); ++k) {
    const IterativeResult result =
        iterative::solve<double>(method, a, m, problem.b.column(k), problem.x.column(k), settings);
    if (!result) {
      const std::string place = "column " + std::to_string(k + 1) + " of b: ";
      throw Error(problem.b.columns() > 1 ? place + result.message() : result.message());
    }
    iterations = std::max(iterations, result.iterations);
    residual = std::max(residual, result.relative_residual);
  }
  phases.stop();
  report.add("tolerance", options.tolerance);
  report.add("iterations", iterations);
  report.add("relative_residual", residual);
}

}  // namespace

std::vector<std::string> preconditioner_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : preconditioners_by_name()) names.push_back(name);
  return names;
}

void solve_by_conjugate_gradients(const Problem& problem, const SolveOptions& options,
                                  Phases& phases, Report& report) {
  iterate(iterative::Method::conjugate_gradients, "ic0", problem, options, phases, report);
}

void solve_by_gmres(const Problem& problem, const SolveOptions& options, Phases& phases,
                    Report& report) {
  iterate(iterative::Method::gmres, "ilu0", problem, options, phases, report);
}

void solve_by_jacobi(const Problem& problem, const SolveOptions& options, Phases& phases,
                     Report& report) {
  iterate(iterative::Method::jacobi, "jacobi", problem, options, phases, report);
}

}  // namespace symplan::cli
