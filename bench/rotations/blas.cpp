// A BLAS's drot and drotm, alone and in loops, and its LAPACK's dlasr.
#include "bench/support/blas.hpp"

#include <cstddef>

#include "bench/rotations/measure.hpp"

extern "C" {
void cblas_drot(int n, double* x, int incx, double* y, int incy, double c, double s);
void cblas_drotm(int n, double* x, int incx, double* y, int incy, const double* param);
void dlasr_(const char* side, const char* pivot, const char* direction, const int* rows,
            const int* columns, const double* c, const double* s, double* a, const int* stride,
            std::size_t side_length, std::size_t pivot_length, std::size_t direction_length);
}

namespace symplan::bench {
namespace {

void race_sweeps(const Trial& trial, const Problem& problem) {
  const int n = problem.size;
  const auto loop = [&](const char* routine, bool is_modified, auto rotate) {
    if (!trial.wants(routine)) return;
    measure_sweeps(trial, blas_name() + ' ' + routine, problem, {is_modified, false},
                   [&](double* a) {
                     for (int sweep = 0, k = 0; sweep < kSweeps; ++sweep)
                       for (std::ptrdiff_t line = 0; line + 1 < n; ++line)
                         rotate(a + line * n, a + (line + 1) * n, k++);
                   });
  };
  loop("drot", false, [&](double* x, double* y, int k) {
    cblas_drot(n, x, 1, y, 1, problem.ordinary[k].c, problem.ordinary[k].s);
  });
  loop("drotm", true,
       [&](double* x, double* y, int k) { cblas_drotm(n, x, 1, y, 1, &problem.modified[k].flag); });

  std::vector<double> c, s;
  for (const Rotation<double> rotation : problem.ordinary) {
    c.push_back(rotation.c);
    s.push_back(rotation.s);
  }
  for (const bool of_rows : {false, true}) {
    if (!trial.wants(of_rows ? "dlasr-rows" : "dlasr-columns")) continue;
    measure_sweeps(trial, blas_name() + " dlasr", problem, {false, of_rows}, [&](double* a) {
      for (std::size_t k = 0; k < c.size(); k += n - 1)
        dlasr_(of_rows ? "L" : "R", "V", "F", &n, &n, &c[k], &s[k], a, &n, 1, 1, 1);
    });
  }
}

void race(const Trial& trial) {
  start_blas(trial);
  const Problem problem(trial);
  if (problem.is_sweeps) return race_sweeps(trial, problem);
  const int n = problem.size;
  measure_rot_and_rotm(
      trial, blas_name(), n,
      [=](double* x, double* y, Rotation<double> g) { cblas_drot(n, x, 1, y, 1, g.c, g.s); },
      [=](double* x, double* y, const ModifiedRotation<double>& h) {
        cblas_drotm(n, x, 1, y, 1, &h.flag);
      });
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  return symplan::bench::run_trial(argc, argv, {"drot", "drotm", "dlasr-columns", "dlasr-rows"},
                                   symplan::bench::race);
}
