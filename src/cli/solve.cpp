// symplan solve
#include <algorithm>
#include <cmath>
#include <string>

#include <symplan/matrix_market.hpp>

#include "src/checks.hpp"
#include "src/cli/backward_error.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/gpu.hpp"
#include "src/cli/methods.hpp"
#include "src/cli/phases.hpp"
#include "src/cli/system.hpp"
#include "src/cli/triangle.hpp"
#include "src/io/file.hpp"
#include "src/io/output_file.hpp"
#include "src/io/storage.hpp"

namespace symplan::cli {
namespace {

DenseMatrix times_ones(const SparseMatrix<double>& a) {
  DenseMatrix b = io::zeros("b", a.rows(), 1);
  a.pattern().for_each_entry([&](std::int32_t row, std::int32_t /*column*/, std::int32_t entry) {
    b.values[row] += a.values()[entry];
  });
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (std::ranges::all_of(a.values(), is_finite) && !std::ranges::all_of(b.values, is_finite))
    throw Error("the default b, A * ones, is not finite: it overflows, so give a file for b");
  return b;
}

DenseMatrix read_rhs(const SolveOptions& options, const Pattern& a) {
  DenseMatrix b = read_dense_matrix_market(*options.rhs, {options.threads});
  check_rhs_rows(*options.rhs, b.rows, a);
  check_finite<double>(b.view());
  return b;
}

// Cholesky reads both triangles, and hands a symmetric matrix that it cannot factor to L D L^T.
const Method& choose_method(const std::string& name, const SparseMatrix<double>& a) {
  if (name != "auto") return method_named(name);
  const Triangle side = side_of(a);
  return method_named(side == Triangle::both ? "cholesky" : name_of(side));
}

double max_backward_error(const Method& method, const SolveOptions& options, std::int32_t rows) {
  // A stable method misses this bound only where x underflows.
  constexpr double kDirect = 1e-6;
  // The tolerance is in the 2-norm, which is up to sqrt(n) times the infinity norm.
  return method.is_iterative ? std::max(kDirect, options.tolerance * std::sqrt(rows)) : kDirect;
}

void solve_and_check(const Method& method, const Problem& problem, const SolveOptions& options,
                     Phases& phases, Report& report) {
  method.solve(problem, options, phases, report);
  const double error = backward_error(problem.a, problem.b, problem.x);
  if (error > max_backward_error(method, options, problem.a.rows()))
    throw Error("x is not accurate: its backward error is " + number_name(error) +
                "; scale the system");
  report.add("backward_error", error);
}

}  // namespace

void run_solve(const SolveOptions& options) {
  Report report;
  Phases phases(report);
  start_device(options.device, report);
  if (options.output) io::check_writable(*options.output);

  phases.start("read");
  SparseMatrix<double> a = read_matrix(options, report);
  check_square(options.matrix, a.pattern());
  const Method& method = choose_method(options.method, a);
  report.add("method", std::string(method.name));
  if (method.part != Triangle::both) a = take_triangle(a, method.part, report);
  const DenseMatrix b = options.rhs ? read_rhs(options, a.pattern()) : times_ones(a);
  report.add("rhs", options.rhs.value_or("A * ones"));
  report.add("rhs_columns", b.columns);

  DenseMatrix x = io::zeros("x", b.rows, b.columns);
  try {
    solve_and_check(method, {a, b.view(), x.view()}, options, phases, report);
  } catch (const Error& error) {
    throw Error("cannot solve " + io::input_name(options.matrix) + ": " + error.what());
  }

  if (options.output) {
    phases.start_unseen("write");
    write_matrix_market(*options.output, x.view());
    phases.stop();
    report.add("output", *options.output);
  }
  report.print(options.json, {options.output});
}

}  // namespace symplan::cli
