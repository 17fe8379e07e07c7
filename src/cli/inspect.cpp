// symplan inspect
#include <algorithm>
#include <new>
#include <optional>
#include <string>

#include <symplan/matrix_market.hpp>

#include "src/cli/commands.hpp"
#include "src/cli/phases.hpp"
#include "src/cli/picture.hpp"
#include "src/cli/structure.hpp"
#include "src/cli/system.hpp"

namespace symplan::cli {
namespace {

void report_structure(const Structure& structure, Report& report) {
  report.add("diagonal_entries", structure.diagonal_entries);
  report.add("stored_zeros", structure.stored_zeros);
  report.add("not_finite_entries", structure.not_finite_entries);
  report.add("lower_bandwidth", structure.lower_bandwidth);
  report.add("upper_bandwidth", structure.upper_bandwidth);
  report.add("symmetric_pattern", structure.symmetric_pattern);
  report.add("symmetric_values", structure.symmetric_values);
}

void report_rhs(const std::string& path, const Pattern& a, Report& report) {
  const SparseMatrix<double> b = read_matrix_market(path);
  check_rhs_rows(path, b.rows(), a);
  report.add("rhs", path);
  report.add("rhs_columns", b.columns());
  report.add("rhs_entries", b.pattern().entries());
}

// A matrix that has no plan can still be inspected, so the reason is one more fact about it.
std::optional<CholeskyPlan> report_plan(const Pattern& a, const Structure& structure,
                                        const InspectOptions& options, Report& report) {
  if (!structure.symmetric_pattern) {
    report.add("no_plan", a.rows() == a.columns() ? "the pattern is not symmetric"
                                                  : "the matrix is not square");
    return std::nullopt;
  }
  try {
    const CholeskyPlan plan = plan_cholesky(a, options, report);
    report.add("factor_bytes", plan.bytes());
    report.add("supernodes", plan.supernodes());
    report.add("levels", plan.size() == 0 ? 0 : std::ranges::max(plan.levels()) + 1);
    report.add("factor_parallelism", plan.factor_parallelism());
    report.add("solve_parallelism", plan.solve_parallelism());
    return plan;
  } catch (const Error& error) {
    report.add("no_plan", error.what());
  } catch (const std::bad_alloc&) {
    report.add("no_plan", "out of memory");
  }
  return std::nullopt;
}

}  // namespace

void run_inspect(const InspectOptions& options) {
  Report report;
  Phases phases(report);

  phases.start("read");
  const SparseMatrix<double> a = read_matrix(options, report);
  if (options.rhs) report_rhs(*options.rhs, a.pattern(), report);

  phases.start("analyze");
  const Structure structure = structure_of(a);
  report_structure(structure, report);
  const std::optional<CholeskyPlan> plan = report_plan(a.pattern(), structure, options, report);

  if (options.picture) {
    phases.start("draw");
    write_picture(*options.picture, a.pattern(), plan);
    report.add("picture", *options.picture);
  }
  phases.stop();
  report.print(options.json, options.picture);
}

}  // namespace symplan::cli
