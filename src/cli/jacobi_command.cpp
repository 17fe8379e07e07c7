// symplan jacobi
#include <cmath>
#include <limits>
#include <memory>
#include <numbers>
#include <optional>
#include <string>

#include <CLI/CLI.hpp>

#include <symplan/matrix_market.hpp>
#include <symplan/stencil.hpp>

#include "src/cli/command_line.hpp"
#include "src/cli/gpu.hpp"
#include "src/cli/heat_map.hpp"
#include "src/cli/phases.hpp"
#include "src/io/output_file.hpp"
#include "src/io/storage.hpp"

namespace symplan::cli {
namespace {

constexpr std::int64_t kLargestPlate = 32768;
constexpr std::int64_t kMostSteps = 1'000'000'000;
constexpr std::int64_t kDefaultSteps = 1941;

constexpr const char* kJacobiExamples =
    "Examples:\n"
    "  symplan jacobi --picture u.png               draw the 64 x 64 plate after 1941 steps\n"
    "  symplan jacobi --size 1024 --steps 256       time a larger plate\n"
    "  symplan jacobi --tolerance 1e-10 -o u.mtx    step until it settles, and save it\n";

struct JacobiOptions {
  std::int64_t size = 64;
  std::optional<std::int64_t> steps;
  std::optional<double> tolerance;
  std::optional<std::string> output, picture;
  Device device = Device::cpu;
  int threads = 0;
  bool json = false;
};

// The first and last columns are held at sin(pi x) exp(-pi y), for y = 0 and 1.
DenseMatrix cold_plate(std::int64_t size) {
  using std::numbers::pi;
  DenseMatrix plate = io::zeros("the plate", size, size);
  const MatrixView<double> u = plate.view();
  for (std::int64_t i = 0; i < size; ++i) {
    u(i, 0) = std::sin(pi * static_cast<double>(i) / static_cast<double>(size));
    u(i, size - 1) = u(i, 0) * std::exp(-pi);
  }
  return plate;
}

void relax(MatrixView<double> u, const JacobiOptions& options, Report& report) {
  const std::int64_t steps =
      options.steps.value_or(options.tolerance ? StencilGoal().max_steps : kDefaultSteps);
  if (steps == 0) return report.add("steps", steps);

  // Without a tolerance, only the last step is measured, and its change is no failure.
  const StencilGoal goal{.tolerance = options.tolerance.value_or(0),
                         .max_steps = steps,
                         .interval = options.tolerance ? StencilGoal().interval : steps};
  const StencilResult result =
      options.device == Device::cuda
          ? relax_on_gpu(u, goal)
          : JacobiStencil<double>({u.rows(), u.columns()}, {options.threads}).solve(u, goal);
  if (options.tolerance && !result) throw Error(result.message());
  report.add("steps", result.steps);
  report.add("last_change", result.change);
}

void run_jacobi(const JacobiOptions& options) {
  Report report;
  Phases phases(report);
  start_device(options.device, report);
  for (const auto& output : {options.output, options.picture})
    if (output) io::check_writable(*output);
  report.add("size", options.size);
  DenseMatrix plate = cold_plate(options.size);

  phases.start("solve");
  relax(plate.view(), options, report);
  if (options.output) {
    phases.start_unseen("write");
    write_matrix_market(*options.output, plate.view());
    report.add("output", *options.output);
  }
  if (options.picture) {
    phases.start_unseen("draw");
    write_heat_map(*options.picture, plate.view());
    report.add("picture", *options.picture);
  }
  phases.stop();
  report.print(options.json, {options.output, options.picture});
}

void check_usage(const JacobiOptions& options) {
  if (same_file(options.output, options.picture))
    throw CLI::ValidationError("--output and --picture need different files");
  if (!options.tolerance) return;
  if (!std::isfinite(*options.tolerance) || *options.tolerance < 0)
    throw CLI::ValidationError("--tolerance", "must be finite, and 0 or more");
  if (options.steps == 0) throw CLI::ValidationError("--tolerance", "needs at least one step");
}

}  // namespace

void add_jacobi(CLI::App& app) {
  const auto options = std::make_shared<JacobiOptions>();
  CLI::App& command =
      *app.add_subcommand("jacobi", "Heat a square plate by Jacobi steps")->footer(kJacobiExamples);
  command.add_option("--size", options->size, "Points along each side (default: 64)")
      ->check(CLI::Range(std::int64_t{2}, kLargestPlate));
  command
      .add_option("--steps", options->steps,
                  "Steps to take (default: 1941), or the most with --tolerance (1000000)")
      ->check(CLI::Range(std::int64_t{0}, kMostSteps));
  command.add_option("--tolerance", options->tolerance,
                     "Stop once a step changes no point by more; tested every 64 steps");
  command.add_option("-o,--output", options->output, "Write u to this file; - is standard output")
      ->type_name("FILE");
  command.add_option("--picture", options->picture, "Draw a heat map of u into this PNG")
      ->type_name("FILE");
  add_device_option(command, options->device);
  add_threads_option(command, options->threads);
  add_json_flag(command, options->json);
  command.callback([options] {
    check_usage(*options);
    run_jacobi(*options);
  });
}

}  // namespace symplan::cli
