// The problems of the rotations suite, their timing, and the checks of their results.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <symplan/plane_rotation.hpp>

#include "bench/support/trial.hpp"

namespace symplan::bench {

inline constexpr int kSweeps = 32;

/// vectors:N is two vectors of N entries, and sweeps:N is a matrix of N x N.
struct Problem {
  explicit Problem(const Trial& trial);

  bool is_sweeps;
  int size;
  /// Sweep after sweep, each over the lines (0, 1), (1, 2), and so on. The angles are random. The
  /// modified rotations are the same ones for weighted lines, so their flags are mixed.
  std::vector<Rotation<double>> ordinary;
  std::vector<ModifiedRotation<double>> modified;
};

/// Calls rotate(x, y, calls) to rotate the vectors that many times by h.
using RepeatedRotation = std::function<void(double*, double*, int)>;
void measure_vectors(const Trial& trial, const std::string& contender, const std::string& phase,
                     int size, PlaneMatrix<double> h, const RepeatedRotation& rotate);

/// Times rot, and rotm with each flag. A callable takes (x, y, rotation).
template <class Rot, class Rotm>
void measure_rot_and_rotm(const Trial& trial, const std::string& contender, int size, Rot rot,
                          Rotm rotm) {
  const auto measure = [&](const std::string& phase, auto rotation, auto once) {
    measure_vectors(trial, contender, phase, size, rotation.matrix(),
                    [&](double* x, double* y, int calls) {
                      for (int call = 0; call < calls; ++call) once(x, y, rotation);
                    });
  };
  // Repeats of these neither overflow nor vanish.
  constexpr double kSmall = 1e-5;
  measure("rot", Rotation<double>{0.6, 0.8}, rot);
  measure("rotm -1", ModifiedRotation<double>{-1, 0.6, -0.8, 0.8, 0.6}, rotm);
  measure("rotm 0", ModifiedRotation<double>{0, 1, -kSmall, kSmall, 1}, rotm);
  measure("rotm 1", ModifiedRotation<double>{1, kSmall, -1, 1, kSmall}, rotm);
}

struct SweepKind {
  bool is_modified, of_rows;
};

/// `sweep` applies all the problem's rotations of that kind to a column-major matrix.
void measure_sweeps(const Trial& trial, const std::string& contender, const Problem& problem,
                    SweepKind kind, const std::function<void(double*)>& sweep);

}  // namespace symplan::bench
