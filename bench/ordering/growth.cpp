// The time and the memory of one analysis of SHAPE:ROWS, in a fresh process.
#include <cmath>
#include <stdexcept>
#include <string>

#include <symplan/cholesky_plan.hpp>

#include "bench/ordering/edges.hpp"
#include "bench/support/environment.hpp"
#include "bench/support/trial.hpp"

namespace {

using namespace symplan;
using namespace symplan::bench;

Edges edges_of(const std::string& shape, int size) {
  constexpr int kArrowWidth = 4, kPieceSize = 5;
  const auto side = static_cast<int>(std::sqrt(size));
  Edges edges;
  for (int vertex = 1; vertex < size; ++vertex) {
    const auto join = [&](int other) { edges.emplace_back(other, vertex); };
    if (shape == "path") {
      join(vertex - 1);
    } else if (shape == "star") {
      join(0);
    } else if (shape == "arrow") {
      for (int dense = 0; dense < kArrowWidth; ++dense) join(dense);
      join(vertex - 1);
    } else if (shape == "hub") {
      join(vertex - 1);
      if (vertex % 2 == 0) join(0);
    } else if (shape == "grid") {
      if (vertex % side != 0) join(vertex - 1);
      if (vertex >= side) join(vertex - side);
    } else if (shape == "pieces") {
      for (int other = vertex - vertex % kPieceSize; other < vertex; ++other) join(other);
    } else {
      throw std::runtime_error("the shapes are path, star, arrow, hub, grid and pieces");
    }
  }
  return edges;
}

}  // namespace

int main(int argc, char** argv) {
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const std::size_t colon = trial.input.find(':');
    const double idle_bytes = peak_resident_bytes();
    const int size = std::stoi(trial.input.substr(colon + 1));
    const Pattern pattern = lower_pattern(size, edges_of(trial.input.substr(0, colon), size));
    const Stopwatch stopwatch;
    const CholeskyPlan plan = analyze_cholesky(
        pattern,
        {.triangle = Triangle::lower, .expected_factorizations = 1, .threads = trial.threads});
    trial.report("symplan growth", "seconds", stopwatch.seconds());
    trial.report("symplan growth", "bytes", peak_resident_bytes() - idle_bytes);
  });
}
