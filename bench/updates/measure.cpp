#include "bench/updates/measure.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

namespace symplan::bench {
namespace {

// A series has this many vectors, whatever the rank.
constexpr int kVectors = 32;
// An entry of W is at most this, times the root of its a_jj.
constexpr double kStrength = 0.25;

struct Series {
  std::vector<Vectors> changes;
  Matrix changed;  // A after all updates
};

Series draw_series(const Matrix& lower, int rank) {
  struct Edge {
    std::int32_t row, column, entry;
  };
  std::vector<Edge> edges;
  lower.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    if (row > column) edges.push_back({row, column, entry});
  });
  if (edges.empty()) throw std::runtime_error("the matrix is diagonal");

  std::mt19937 random(rank);
  const std::vector<double> weights = random_vector(2 * kVectors);
  auto weight = weights.begin();
  Series series{std::vector<Vectors>(kVectors / rank), lower};
  for (Vectors& w : series.changes)
    for (int k = 0; k < rank; ++k) {
      const Edge edge = edges[random() % edges.size()];
      double product = 1;
      for (const std::int32_t row : {edge.column, edge.row}) {
        const double value = kStrength * *weight++ * std::sqrt(lower.values[lower.starts[row]]);
        w.rows.push_back(row);
        w.values.push_back(value);
        series.changed.values[lower.starts[row]] += value * value;
        product *= value;
      }
      series.changed.values[edge.entry] += product;
      w.starts.push_back(static_cast<std::int32_t>(w.rows.size()));
    }
  return series;
}

double solve_error(const Matrix& lower, ChangingFactor& factor) {
  const std::vector<double> b = random_vector(lower.size());
  std::vector<double> x = unwritten_vector(lower.size());
  factor.solve(b, x);
  return checked_backward_error(lower, Shape::symmetric, x, b);
}

}  // namespace

void measure_changes(const Trial& trial, const std::string& contender, const Matrix& lower,
                     ChangingFactor& factor) {
  double error = 0;
  for (const int rank : {1, 8}) {
    const Series series = draw_series(lower, rank);
    const std::size_t calls = series.changes.size();
    const auto time_all = [&](void (ChangingFactor::*change)(std::size_t)) {
      const Stopwatch watch;
      for (std::size_t call = 0; call < calls; ++call) (factor.*change)(call);
      return watch.seconds() / calls;
    };
    factor.start(series.changes);
    double update = time_all(&ChangingFactor::update);
    error = std::max(error, solve_error(series.changed, factor));
    double downdate = time_all(&ChangingFactor::downdate);
    error = std::max(error, solve_error(lower, factor));

    const std::string name = "rank-" + std::to_string(rank);
    fastest(trial.effort(name, 2), [&] {
      update = std::min(update, time_all(&ChangingFactor::update));
      downdate = std::min(downdate, time_all(&ChangingFactor::downdate));
    });
    trial.report(contender, name + " update", update);
    trial.report(contender, name + " downdate", downdate);
  }
  trial.report(contender, "backward error", error);
}

}  // namespace symplan::bench
