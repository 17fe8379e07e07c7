// Times MKL's PARDISO.
#include <mkl_pardiso.h>

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/cholesky/measure.hpp"
#include "bench/support/blas.hpp"

namespace symplan::bench {
namespace {

/// Places in PARDISO's `iparm`. The rest stay 0: no matrix check, no scaling, and no refinement,
/// which PARDISO would then do only after perturbing a pivot of an indefinite matrix.
enum Parameter {
  kOwnParameters = 0,
  kOrdering = 1,
  kTwoLevelFactorization = 23,
  kSolveParallelism = 24,
  kZeroBasedIndices = 34,
};
enum OrderingChoice { kMinimumDegree = 0, kMetis = 2, kParallelMetis = 3 };
/// One column is always shared out by subtrees; these differ on many columns.
enum SolveChoice { kByColumns = 0, kBySubtrees = 2 };
enum Phase { kAnalyze = 11, kFactorize = 22, kSolve = 33, kRelease = -1 };

using Parameters = std::array<MKL_INT, 64>;

Parameters parameters_for(const std::string& setting) {
  const auto has = [&](const char* word) { return setting.find(word) != std::string::npos; };
  Parameters parameters{};
  parameters[kOwnParameters] = 1;
  parameters[kOrdering] = has("parallel-METIS") ? kParallelMetis
                          : has("METIS")        ? kMetis
                                                : kMinimumDegree;
  parameters[kTwoLevelFactorization] = has("two-level");
  parameters[kSolveParallelism] = has("tree-solve") ? kBySubtrees : kByColumns;
  parameters[kZeroBasedIndices] = 1;
  return parameters;
}

class PardisoSolver : public Solver {
 public:
  /// The lower triangle by columns is the upper triangle by rows, which PARDISO wants.
  PardisoSolver(const Matrix& lower, const Parameters& parameters)
      : lower_(lower), parameters_(parameters) {
    check(call(kAnalyze));
  }
  ~PardisoSolver() override { call(kRelease); }

  void factorize() override { check(call(kFactorize)); }

  void solve(std::span<const double> b, std::span<double> x, int columns) override {
    check(call(kSolve, const_cast<double*>(b.data()), x.data(), columns));
  }

 private:
  MKL_INT call(MKL_INT phase, double* b = nullptr, double* x = nullptr, MKL_INT columns = 1) {
    const MKL_INT one_factor = 1, positive_definite = 2, silent = 0, size = lower_.size();
    MKL_INT error = 0;
    pardiso(handle_.data(), &one_factor, &one_factor, &positive_definite, &phase, &size,
            lower_.values.data(), lower_.starts.data(), lower_.rows.data(), nullptr, &columns,
            parameters_.data(), &silent, b, x, &error);
    return error;
  }

  static void check(MKL_INT error) {
    if (error != 0) throw std::runtime_error("PARDISO gave error " + std::to_string(error));
  }

  const Matrix& lower_;
  Parameters parameters_;
  std::array<void*, 64> handle_{};
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  std::vector<std::string> settings;
  for (const std::string method : {"classic ", "two-level "})
    for (const char* ordering : {"MD", "METIS", "parallel-METIS"})
      for (const char* solve : {"", " tree-solve"}) settings.push_back(method + ordering + solve);

  return run_trial(argc, argv, settings, [](const Trial& trial) {
    start_blas(trial);
    const Matrix lower = trial.load();
    for (const std::string& setting : trial.settings) {
      const Parameters parameters = parameters_for(setting);
      measure_times(trial, "PARDISO " + setting, lower,
                    [&] { return std::make_unique<PardisoSolver>(lower, parameters); });
    }
  });
}
