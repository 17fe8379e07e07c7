// symplan's rot and rotm, and its planned sweeps.
#include <symplan/rotation_plan.hpp>
#include <symplan/rotations.hpp>

#include "bench/rotations/measure.hpp"

namespace symplan::bench {
namespace {

void race_vectors(const Trial& trial, int n) {
  const ExecutorOptions options{.threads = trial.threads};
  measure_rot_and_rotm(
      trial, "symplan", n,
      [=](double* x, double* y, Rotation<double> g) { rot(n, x, 1, y, 1, g, options); },
      [=](double* x, double* y, const ModifiedRotation<double>& h) {
        rotm(n, x, 1, y, 1, h, options);
      });
}

void race_sweeps(const Trial& trial, const Problem& problem) {
  const int n = problem.size;
  std::vector<int> first, second;
  for (int k = 0; k < kSweeps * (n - 1); ++k) {
    first.push_back(k % (n - 1));
    second.push_back(first.back() + 1);
  }
  const Stopwatch analysis;
  const Rotator<double> rotator(analyze_rotations(n, first, second), {.threads = trial.threads});
  trial.report("symplan", "analysis", analysis.seconds());

  for (const bool of_rows : {false, true}) {
    if (!trial.wants(of_rows ? "rows" : "columns")) continue;
    const auto measure = [&](bool is_modified, const auto& rotations) {
      measure_sweeps(trial, "symplan", problem, {is_modified, of_rows}, [&](double* data) {
        const MatrixView<double> a(data, n, n);
        of_rows ? rotator.rotate_rows(rotations, a) : rotator.rotate_columns(rotations, a);
      });
    };
    measure(false, problem.ordinary);
    measure(true, problem.modified);
  }
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"columns", "rows"}, [](const Trial& trial) {
    const Problem problem(trial);
    problem.is_sweeps ? race_sweeps(trial, problem) : race_vectors(trial, problem.size);
  });
}
