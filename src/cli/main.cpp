// The command line, and the exit status.
#include <charconv>
#include <csignal>
#include <cstdint>
#include <exception>
#include <iostream>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

#include "src/cli/command_line.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/methods.hpp"
#include "src/cli/system.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

constexpr const char* kSolveExamples =
    "  symplan solve A.mtx                      solve with b = A * ones; report times and error\n"
    "  symplan solve A.mtx.gz b.mtx -o x.mtx    solve for each column of b, and save x\n"
    "  cat A.mtx | symplan solve - b.mtx -o -   read standard input, and print x\n"
    "  symplan solve A.mtx b.mtx --method lower solve with the lower triangle of A\n"
    "  symplan solve A.mtx --method cg          iterate, preconditioned by IC(0)\n";
constexpr const char* kInspectExamples =
    "  symplan inspect A.mtx --json             size, symmetry and the cost of factoring\n"
    "  symplan inspect A.mtx --picture A.png    draw the patterns of A and L\n"
    "  symplan inspect L.mtx b.mtx --dot L.dot  draw the dependencies and the reach of b\n";

// Adds a command that reads a system. The options live as long as the command.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, const std::string& name,
                                           const std::string& purpose, const std::string& examples,
                                           void (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, purpose)->footer("Examples:\n" + examples);
  add_matrix_argument(command, options->matrix);
  command.add_option("b", options->rhs, "Right-hand sides, one in each column")->type_name("FILE");
  add_ordering_option(command, options->ordering);
  add_threads_option(command, options->threads);
  add_json_flag(command, options->json);
  command.callback([options, run] {
    if (options->matrix == "-" && options->rhs == "-")
      throw CLI::ValidationError("A and b cannot both come from standard input");
    run(*options);
  });
  return {command, *options};
}

// A direct method would ignore these options, so it refuses them.
void add_iterative_options(CLI::App& command, SolveOptions& options) {
  CLI::App& group = *command.add_option_group("Iterative methods");
  group
      .add_option("--preconditioner", options.preconditioner,
                  "Default: ic0 for cg, ilu0 for gmres, jacobi for jacobi")
      ->check(CLI::IsMember(preconditioner_names()));
  group.add_option("--tolerance", options.tolerance, "Goal for |b - A x| / |b|")
      ->capture_default_str();
  group.add_option("--max-iterations", options.max_iterations, "Most iterations for each column")
      ->capture_default_str();
  group.callback([&group, &options] {
    if (group.count_all() == 0) return;
    if (options.method == "auto" || !method_named(options.method).is_iterative)
      throw CLI::ValidationError(
          "--preconditioner, --tolerance and --max-iterations need --method cg, gmres or jacobi");
    if (!(options.tolerance > 0 && options.tolerance < 1))
      throw CLI::ValidationError("--tolerance", "must lie between 0 and 1");
    if (options.max_iterations < 0)
      throw CLI::ValidationError("--max-iterations", "must be 0 or more");
  });
}

void add_solve(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "solve", "Solve A x = b", kSolveExamples, run_solve);
  command.add_option("-o,--output", options.output, "Write x to this file; - is standard output")
      ->type_name("FILE");
  std::vector<std::string> methods{"auto"};
  for (const Method& method : kMethods) methods.emplace_back(method.name);
  command.add_option("--method", options.method, "How to solve (default: auto)")
      ->check(CLI::IsMember(methods));
  add_device_option(command, options.device);
  add_iterative_options(command, options);
  command.parse_complete_callback([&given = command, &chosen = options] {
    if (given.count("--ordering") > 0 && chosen.method != "auto" && chosen.method != "cholesky" &&
        chosen.method != "ldlt")
      throw CLI::ValidationError("--ordering needs --method cholesky or ldlt");
    if (chosen.device == Device::cuda && chosen.method != "auto" &&
        method_named(chosen.method).is_iterative)
      throw CLI::ValidationError("--device cuda needs --method cholesky, ldlt, lower or upper");
  });
}

void add_inspect(CLI::App& app) {
  const auto [command, options] =
      add_command(app, "inspect", "Describe a matrix and its plans", kInspectExamples, run_inspect);
  command.add_option("--picture", options.picture, "Draw the patterns of A and L into this PNG")
      ->type_name("FILE");
  command.add_option("--dot", options.dot, "Write a triangle's dependencies to this Graphviz file")
      ->type_name("FILE");
  command.parse_complete_callback([&chosen = options] {
    if (same_file(chosen.dot, chosen.picture))
      throw CLI::ValidationError("--dot and --picture need different files");
  });
}

// Left to itself, CLI11 reads 010 as octal, 0x10 as hexadecimal and an empty word as 0.
void read_integers_as_decimal(CLI::App& app) {
  const auto as_decimal = [](std::string& word) -> std::string {
    const char* const end = word.data() + word.size();
    std::int64_t number = 0;
    const auto [stop, fault] =
        std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, number);
    if (fault != std::errc() || stop != end)
      return "'" + word + "' is not a decimal integer of 64 bits";
    word = std::to_string(number);
    return "";
  };
  for (CLI::Option* option : app.get_options())
    if (option->get_type_name().starts_with("INT"))
      option->transform(CLI::Validator(as_decimal, ""));
  for (CLI::App* command : app.get_subcommands({})) read_integers_as_decimal(*command);
}

int run(int argc, char** argv) {
  CLI::App app("Solves sparse linear systems from Matrix Market files.", "symplan");
  app.set_version_flag("--version", "symplan " SYMPLAN_VERSION);
  app.footer(std::string("Examples:\n") + kSolveExamples + kInspectExamples);
  app.require_subcommand(0, 1);
  add_solve(app);
  add_inspect(app);
  add_codegen(app);
  add_jacobi(app);
  read_integers_as_decimal(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return kBadUsage;
}

}  // namespace

void add_matrix_argument(CLI::App& command, std::string& path) {
  command.add_option("A", path, "Matrix Market file, also .gz or .xz; - is standard input")
      ->type_name("FILE")
      ->required();
}

void add_ordering_option(CLI::App& command, Ordering& ordering) {
  command
      .add_option_function<std::string>(
          "--ordering",
          [&ordering](const std::string& word) { ordering = orderings_by_name().at(word); },
          "Fill-reducing ordering (default: auto)")
      ->check(CLI::IsMember(orderings_by_name()));
}

void add_threads_option(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Most threads to use (default: 0, for all)")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print the report as JSON");
}

void add_device_option(CLI::App& command, Device& device) {
  command
      .add_option_function<std::string>(
          "--device",
          [&device](const std::string& word) {
            device = word == "cuda" ? Device::cuda : Device::cpu;
          },
          "Where to compute (default: cpu)")
      ->check(CLI::IsMember({"cpu", "cuda"}));
}

}  // namespace symplan::cli

int main(int argc, char** argv) {
  // A limit on file size then fails the write, which cleans up after itself.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return symplan::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "symplan: out of memory: the job needs more than "
              << symplan::symbolic::describe_memory_limit() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "symplan: " << error.what() << '\n';
  }
  return symplan::cli::kFailure;
}
