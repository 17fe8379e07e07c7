#include "bench/rotations/measure.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numbers>
#include <random>
#include <stdexcept>

#include "numeric/rotations/modified_givens.hpp"

namespace symplan::bench {
namespace {

constexpr double kTolerance = 1e-13;

/// Aligned to a cache line, which the peers gain more from than symplan does.
class Numbers {
 public:
  explicit Numbers(std::size_t size)
      : size_(size),
        data_(static_cast<double*>(std::aligned_alloc(64, (size / 8 + 1) * 64)), std::free) {
    if (!data_) throw std::bad_alloc();
    reset();
  }

  static double first_value(std::size_t at) { return (at * 2654435761U % 1024) / 512.0 - 1; }
  void reset() {
    for (std::size_t at = 0; at < size_; ++at) data()[at] = first_value(at);
  }
  double* data() const { return data_.get(); }

 private:
  std::size_t size_;
  std::unique_ptr<double, decltype(&std::free)> data_;
};

void transform(PlaneMatrix<double> h, double& x, double& y) {
  const double old_x = x;
  x = h.h11 * x + h.h12 * y;
  y = h.h21 * old_x + h.h22 * y;
}

void require_close(double found, double expected, double scale) {
  if (!(std::abs(found - expected) <= kTolerance * scale)) throw std::runtime_error("wrong result");
}

// Repeats the sweeps on a few lanes, with each line weighted as its rotations leave it.
void check_sweeps(const Problem& problem, SweepKind kind, const double* matrix) {
  const std::size_t n = problem.size;
  for (const std::size_t lane : {std::size_t{0}, n / 3, n / 2, n - 1}) {
    const auto place = [&](std::size_t line) {
      return kind.of_rows ? line + lane * n : lane + line * n;
    };
    std::vector<double> values(n), scales(n, 1);
    for (std::size_t line = 0; line < n; ++line) values[line] = Numbers::first_value(place(line));
    for (std::size_t k = 0; k < problem.ordinary.size(); ++k) {
      const auto h = kind.is_modified ? problem.modified[k].matrix() : problem.ordinary[k].matrix();
      const std::size_t x = k % (n - 1), y = x + 1;
      transform(h, values[x], values[y]);
      transform({h.h11 * h.h11, h.h21 * h.h21, h.h12 * h.h12, h.h22 * h.h22}, scales[x], scales[y]);
    }
    for (std::size_t line = 0; line < n; ++line)
      require_close(matrix[place(line)], values[line], std::sqrt(scales[line]));
  }
}

}  // namespace

Problem::Problem(const Trial& trial) : is_sweeps(trial.input.starts_with("sweeps:")), size(0) {
  if (is_sweeps || trial.input.starts_with("vectors:"))
    size = std::stoi(trial.input.substr(trial.input.find(':') + 1));
  if (size < 2) throw std::runtime_error("an input is vectors:N or sweeps:N, with N at least 2");
  if (!is_sweeps) return;

  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> angles(-std::numbers::pi, std::numbers::pi);
  std::vector<double> weights(size, 1);
  for (int sweep = 0; sweep < kSweeps; ++sweep)
    for (int line = 0; line + 1 < size; ++line) {
      const double angle = angles(random), c = std::cos(angle), s = std::sin(angle);
      double x = c / std::sqrt(weights[line]);
      const double y = s / std::sqrt(weights[line + 1]);
      ordinary.push_back({c, s});
      modified.push_back(numeric::rotmg(weights[line], weights[line + 1], x, y));
    }
}

void measure_vectors(const Trial& trial, const std::string& contender, const std::string& phase,
                     int size, PlaneMatrix<double> h, const RepeatedRotation& rotate) {
  const std::size_t apart = (size + 7) / 8 * 8;
  const Numbers numbers(2 * apart);
  double *const x = numbers.data(), *const y = x + apart;
  rotate(x, y, 1);
  for (int at = 0; at < size; ++at) {
    double expected_x = Numbers::first_value(at), expected_y = Numbers::first_value(apart + at);
    transform(h, expected_x, expected_y);
    require_close(x[at], expected_x, 1);
    require_close(y[at], expected_y, 1);
  }
  const int calls = 1 + 20'000 / size;
  const double seconds = fastest(trial.effort(phase), [&] { rotate(x, y, calls); });
  trial.report(contender, phase, seconds / calls);
}

void measure_sweeps(const Trial& trial, const std::string& contender, const Problem& problem,
                    SweepKind kind, const std::function<void(double*)>& sweep) {
  const std::string phase = std::string(kind.is_modified ? "modified" : "ordinary") +
                            (kind.of_rows ? " rows" : " columns");
  Numbers matrix(std::size_t{1} * problem.size * problem.size);
  const double seconds = fastest(
      trial.effort(phase), [&] { sweep(matrix.data()); }, [&] { matrix.reset(); });
  check_sweeps(problem, kind, matrix.data());
  trial.report(contender, phase, seconds);
}

}  // namespace symplan::bench
