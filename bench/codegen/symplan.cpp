// Generates a solver with the default options, compiles it, and times it.
#include <dlfcn.h>
#include <sys/resource.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <symplan/codegen.hpp>

#include "bench/cholesky/symplan_solver.hpp"
#include "bench/codegen/measure.hpp"

namespace symplan::bench {
namespace {

constexpr const char* kCompile = "cc -O3 -march=native -fPIC -shared solver.c -o solver.so";

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/// The folder of solver.so, and of the processor time that compiling it took. It is kept for later
/// runs, under a hash of the code.
std::filesystem::path compiled(const GeneratedCode& code) {
  const std::size_t hash = std::hash<std::string>()(kCompile + code.header + code.source);
  std::filesystem::path folder = std::filesystem::path(SOLVER_CACHE) / std::to_string(hash);
  if (std::filesystem::exists(folder / "seconds")) return folder;

  code.write(folder);
  std::filesystem::current_path(folder);
  const double before = seconds_of_children();
  if (std::system(kCompile) != 0) throw std::runtime_error("cannot compile in " + folder.string());
  std::ofstream("seconds") << seconds_of_children() - before;
  return folder;
}

template <class Function>
Function* function_in(const std::filesystem::path& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  void* const symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (symbol == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function*>(symbol);
}

void measure(const Trial& trial) {
  const Matrix lower = trial.load();
  const CholeskyPlan plan = plan_for(lower, 0, kManyFactorizations);
  const GeneratedCode code = is_indefinite(lower) ? generate_ldlt(plan) : generate_cholesky(plan);
  const std::filesystem::path folder = compiled(code), library = folder / "solver.so";

  if (trial.wants("size")) {
    double seconds = 0;
    if (!(std::ifstream(folder / "seconds") >> seconds))
      throw std::runtime_error("no compile time in " + folder.string());
    trial.report("symplan", "rows", lower.size());
    trial.report("symplan", "indefinite", is_indefinite(lower) ? 1 : 0);
    trial.report("symplan", "unrolled", static_cast<double>(code.unrolled));
    trial.report("symplan", "work", static_cast<double>(code.work));
    trial.report("symplan", "source bytes", static_cast<double>(code.source.size()));
    trial.report("symplan", "compile", seconds);
  }
  if (!trial.wants("time")) return;

  auto* const factor = function_in<int(const double*, double*)>(library, "solver_factor");
  auto* const solve = function_in<void(double*, const double*, double*)>(library, "solver_solve");
  std::vector<double> work = unwritten_vector(code.work);
  const auto factorize = [&] {
    if (const int column = factor(lower.values.data(), work.data()); column != 0)
      throw std::runtime_error("the pivot of column " + std::to_string(column) + " failed");
  };
  measure_phases(trial, "symplan", lower, factorize,
                 [&](const double* b, double* x) { solve(work.data(), b, x); });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {"size", "time"}, symplan::bench::measure);
}
