// `symplan codegen`: from a matrix file to the C source of a solver for its pattern.
#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>

#include <CLI/CLI.hpp>

#include <symplan/codegen.hpp>
#include <symplan/matrix_market.hpp>

#include "src/checks.hpp"
#include "src/cli/command_line.hpp"
#include "src/cli/phases.hpp"
#include "src/cli/system.hpp"
#include "src/cli/triangle.hpp"
#include "src/io/file.hpp"
#include "src/io/output_file.hpp"
#include "src/value_faults.hpp"

namespace symplan::cli {
namespace {

// Generated code is run many times, so a good ordering is worth its cost.
constexpr std::int64_t kExpectedFactorizations = 1000;

constexpr const char* kCodegenExamples =
    "Examples:\n"
    "  symplan codegen A.mtx --method cholesky --name demo -o out   write out/demo.h and demo.c\n"
    "  symplan codegen K.mtx --method ldlt --name kkt -o out --diagonal-signs --shift 1e-8\n"
    "  symplan codegen L.mtx b.mtx --method lower --name demo -o out   for the pattern of b\n";

struct Request : SystemOptions {
  std::string method, folder;
  CodegenOptions code;
  std::optional<std::string> signs;
  bool diagonal_signs = false;
  PivotRules rules;
  bool transposed = false, unit_diagonal = false;

  bool is_triangular() const { return method == "lower" || method == "upper"; }
};

std::vector<int> signs_of(std::span<const double> numbers, const std::string& path) {
  std::vector<int> signs;
  for (const double number : numbers) {
    if (!(std::abs(number) > 0))
      throw Error(io::input_name(path) + ": no sign for unknown " +
                  std::to_string(signs.size() + 1) + ": its entry is zero, missing or NaN");
    signs.push_back(number > 0 ? 1 : -1);
  }
  return signs;
}

PivotRules rules_of(const SparseMatrix<double>& a, const Request& request) {
  PivotRules rules = request.rules;
  if (request.signs) {
    const DenseMatrix signs = read_dense_matrix_market(*request.signs);
    if (signs.rows != a.rows() || signs.columns != 1)
      throw Error(io::input_name(*request.signs) +
                  ": wrong size: the signs must be one column of " + std::to_string(a.rows()) +
                  " rows");
    rules.signs = signs_of(signs.values, *request.signs);
  } else if (request.diagonal_signs) {
    std::vector<double> diagonal(a.rows());
    a.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
      if (row == column) diagonal[row] = a.values()[entry];
    });
    // That is how a pattern file reads. With an entry off the diagonal, it is not definite.
    if (a.pattern().entries() > a.rows() &&
        std::ranges::all_of(a.values(), [](double value) { return value == 1; }))
      throw Error(io::input_name(request.matrix) +
                  ": no signs on the diagonal: the file is a pattern, or all ones; use --signs");
    rules.signs = signs_of(diagonal, request.matrix);
  }
  return rules;
}

// The solver will see only the lower triangle, so this is the last chance to compare the two.
void check_symmetric(const SparseMatrix<double>& a, const std::string& path) {
  std::vector<double> values(a.values().begin(), a.values().end());
  std::ranges::replace_if(
      values, [](double value) { return !std::isfinite(value); }, 0);
  const symbolic::Mirrors mirrors = symbolic::mirrors_of(a.pattern());
  const Status status = find_not_symmetric<double>(a.pattern(), mirrors, values);
  if (!status) throw Error(io::input_name(path) + ": " + status.message());

  // A stored zero equals a missing mirror, but may stand for a value that comes at run time.
  for (std::int32_t place = 0; place < mirrors.lower_terms.size(); ++place) {
    if (!mirrors.lower_terms[place].empty()) continue;
    const auto [row, column] = a.pattern().position(mirrors.upper_terms[place].front());
    throw Error(io::input_name(path) + ": the pattern is not symmetric: the entry at " +
                place_name(row, column) + " has no mirror in the lower triangle");
  }
}

GeneratedCode generate_factor(const SparseMatrix<double>& a, const Request& request,
                              Report& report) {
  check_symmetric(a, request.matrix);
  const PivotRules rules = rules_of(a, request);
  Report of_mirrors;  // leaving those out loses nothing
  const CholeskyPlan plan =
      analyze_cholesky(take_triangle(a, Triangle::lower, of_mirrors).pattern(),
                       {.triangle = Triangle::lower,
                        .ordering = request.ordering,
                        .expected_factorizations = kExpectedFactorizations});
  report.add("values", plan.pattern().entries());
  report.add("factor_entries", plan.factor_entries());
  return request.method == "ldlt" ? generate_ldlt(plan, request.code, rules)
                                  : generate_cholesky(plan, request.code);
}

GeneratedCode generate_substitution(const SparseMatrix<double>& a, const Request& request,
                                    Report& report) {
  const Triangle half = request.method == "lower" ? Triangle::lower : Triangle::upper;
  const TriangularPlan plan = analyze_triangular(
      take_triangle(a, half, report).pattern(),
      {.triangle = half, .transposed = request.transposed, .unit_diagonal = request.unit_diagonal});
  report.add("values", plan.pattern().entries());
  if (!request.rhs) return generate_triangular(plan, request.code);

  const Pattern b = read_matrix_market(*request.rhs).pattern();
  check_rhs_rows(*request.rhs, b.rows(), a.pattern());
  if (b.columns() != 1)
    throw Error(io::input_name(*request.rhs) + ": wrong size: b has " +
                std::to_string(b.columns()) + " columns, but generated code takes one");
  report_reach(std::ssize(analyze_reach(plan, b.indices()).rows()), plan.size(), report);
  return generate_sparse_triangular(plan, b.indices(), request.code);
}

// A folder that is missing needs room for its first missing part.
void check_folder(const Request& request) {
  std::filesystem::path folder = request.folder;
  std::error_code ignored;
  if (exists(folder, ignored)) {
    for (const char* extension : {".c", ".h"})
      io::check_writable(folder / (request.code.name + extension));
    return;
  }
  while (folder.has_parent_path() && !exists(folder.parent_path(), ignored))
    folder = folder.parent_path();
  io::check_writable(folder);
}

void run_codegen(const Request& request) {
  Report report;
  Phases phases(report);
  check_folder(request);

  phases.start("read");
  const SparseMatrix<double> a = read_matrix(request, report);
  check_square(request.matrix, a.pattern());
  report.add("method", request.method);

  phases.start("generate");
  const GeneratedCode code =
      (request.is_triangular() ? generate_substitution : generate_factor)(a, request, report);
  report.add("work", code.work);
  report.add("unrolled", code.unrolled);
  report.add("source_bytes", std::ssize(code.source));

  phases.start("write");
  code.write(request.folder);
  phases.stop();
  const std::filesystem::path stem = std::filesystem::path(request.folder) / code.name;
  report.add("header", stem.string() + ".h");
  report.add("source", stem.string() + ".c");
  report.print(request.json, {});
}

// An option that a method would ignore is refused.
void check_usage(const CLI::App& command, const Request& request) {
  const auto require = [&](bool holds, std::initializer_list<const char*> options,
                           const char* need) {
    for (const char* option : options)
      if (!holds && command.count(option) > 0)
        throw CLI::ValidationError(std::string(option) + " needs " + need);
  };
  require(request.is_triangular(), {"b", "--transposed", "--unit-diagonal"},
          "--method lower or upper");
  require(!request.is_triangular(), {"--ordering"}, "--method cholesky or ldlt");
  require(request.method == "ldlt", {"--signs", "--diagonal-signs", "--shift", "--threshold"},
          "--method ldlt");
  require(request.signs || request.diagonal_signs, {"--shift", "--threshold"},
          "--signs or --diagonal-signs");
  if (request.matrix == "-" && (request.rhs == "-" || request.signs == "-"))
    throw CLI::ValidationError("only one file can come from standard input");
  if (request.folder.empty() || request.folder == "-")
    throw CLI::ValidationError("--output", "must name a folder");
  try {
    check_generated_name(request.code.name);
  } catch (const Error& error) {
    throw CLI::ValidationError("--name", error.what());
  }
}

void add_pivot_options(CLI::App& command, Request& request) {
  const CLI::Validator& positive = CLI::PositiveNumber;
  CLI::Option* const signs =
      command.add_option("--signs", request.signs, "ldlt: a vector with the signs of the pivots")
          ->type_name("FILE");
  command.add_flag("--diagonal-signs", request.diagonal_signs, "ldlt: take them from A's diagonal")
      ->excludes(signs);
  command.add_option("--shift", request.rules.shift, "ldlt: add this, signed, to the diagonal")
      ->check(positive);
  CLI::Option* const threshold =
      command
          .add_option("--threshold", request.rules.threshold,
                      "ldlt: replace each pivot that is, signed, under this")
          ->check(positive);
  threshold->needs(
      command.add_option("--replacement", request.rules.replacement, "ldlt: by this, signed")
          ->check(positive)
          ->needs(threshold));
}

}  // namespace

void add_codegen(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("codegen", "Write a solver in C for one pattern")
                           ->footer(kCodegenExamples);
  add_matrix_argument(command, request->matrix);
  command.add_option("b", request->rhs, "For a triangle: the pattern of a sparse right-hand side")
      ->type_name("FILE");
  command.add_option("--method", request->method, "What to generate")
      ->check(CLI::IsMember({"cholesky", "ldlt", "lower", "upper"}))
      ->required();
  command.add_option("--name", request->code.name, "A C identifier, for the files and functions")
      ->required();
  command.add_option("-o,--output", request->folder, "Write NAME.h and NAME.c here")
      ->type_name("FOLDER")
      ->required();
  command.add_flag("--float", request->code.single_precision, "Compute in float, not double");
  command.add_option("--budget", request->code.unroll_budget, "Most operations to unroll")
      ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description(""))
      ->capture_default_str();
  add_ordering_option(command, request->ordering);
  command.add_flag("--transposed", request->transposed, "Solve with the triangle's transpose");
  command.add_flag("--unit-diagonal", request->unit_diagonal, "Take its diagonal to be ones");
  add_pivot_options(command, *request);
  add_json_flag(command, request->json);
  command.callback([&command, request] {
    check_usage(command, *request);
    run_codegen(*request);
  });
}

}  // namespace symplan::cli
