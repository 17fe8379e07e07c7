// symplan solve
#include <algorithm>
#include <string>
#include <vector>

#include <symplan/matrix_market.hpp>

#include "src/cli/backward_error.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/methods.hpp"
#include "src/cli/phases.hpp"
#include "src/cli/system.hpp"
#include "src/io/file.hpp"

namespace symplan::cli {
namespace {

using std::to_string;

DenseMatrix times_ones(const SparseMatrix<double>& a) {
  DenseMatrix b{a.rows(), 1, std::vector<double>(a.rows())};
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t /*column*/, std::int32_t entry) {
    b.values[row] += a.values()[entry];
  });
  return b;
}

DenseMatrix read_rhs(const std::string& path, const Pattern& a) {
  DenseMatrix b = read_dense_matrix_market(path);
  check_rhs_rows(path, b.rows, a);
  return b;
}

// `auto` takes Cholesky, which reads both triangles and refuses what it cannot solve as stated.
const Method& choose_method(const std::string& name) {
  return *std::ranges::find(kMethods, name == "auto" ? "cholesky" : name, &Method::name);
}

void solve_and_check(const Problem& problem, const SolveOptions& options, Phases& phases,
                     Report& report) {
  const Method& method = choose_method(options.method);
  report.add("method", std::string(method.name));
  method.solve(problem, options, phases, report);

  // A stable method misses this bound only where x underflows.
  constexpr double kMaxBackwardError = 1e-6;
  const double error = backward_error(problem.a, problem.b, problem.x);
  if (error > kMaxBackwardError)
    throw Error("x is not accurate: its backward error is " + to_string(error) +
                "; scale the system");
  report.add("backward_error", error);
}

}  // namespace

void run_solve(const SolveOptions& options) {
  Report report;
  Phases phases(report);
  const std::string name = io::input_name(options.matrix);

  phases.start("read");
  const SparseMatrix<double> a = read_matrix(options, report);
  if (a.rows() != a.columns())
    throw Error(name + ": the matrix is not square: it is " + to_string(a.rows()) + " x " +
                to_string(a.columns()));
  const DenseMatrix b = options.rhs ? read_rhs(*options.rhs, a.pattern()) : times_ones(a);
  report.add("rhs", options.rhs.value_or("A * ones"));
  report.add("rhs_columns", b.columns);

  DenseMatrix x = b;
  try {
    solve_and_check({a, b.view(), x.view()}, options, phases, report);
  } catch (const Error& error) {
    throw Error("cannot solve " + name + ": " + error.what());
  }

  if (options.output) {
    phases.start_unseen("write");
    write_matrix_market(*options.output, x.view());
    phases.stop();
    report.add("output", *options.output);
  }
  report.print(options.json, options.output);
}

}  // namespace symplan::cli
