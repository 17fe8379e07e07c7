#include "bench/triangular/measure.hpp"

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace symplan::bench {
namespace {

std::vector<double> scattered(std::size_t size, std::span<const std::int32_t> rows,
                              std::span<const double> values) {
  std::vector<double> dense(size);
  for (std::size_t k = 0; k < rows.size(); ++k) dense[rows[k]] = values[k];
  return dense;
}

}  // namespace

void TriangularRace::time_dense(const DenseSolve& solve) {
  if (trial_.wants("solve")) time_dense("solve", random_vector(lower_.size()), solve);
  if (trial_.wants("subnormal")) {
    std::vector<double> b(lower_.size(), 1);
    time_dense("b = ones", b, solve);
    std::fill(b.begin() + 1, b.end(), 0);
    time_dense("b = e1", b, solve);
  }
}

void TriangularRace::time_dense(const std::string& phase, std::span<const double> b,
                                const DenseSolve& solve) {
  std::vector<double> x = unwritten_vector(b.size());
  const double seconds = fastest_call(trial_.effort(phase), [&] { solve(b, x); });
  check(x, b);
  report(phase, seconds);
}

void TriangularRace::check(std::span<const double> x, std::span<const double> b) {
  const double error = checked_backward_error(lower_, Shape::triangular, x, b);
  backward_error_ = std::max(backward_error_, error);
}

void TriangularRace::check_sparse(const SparseProblem& problem,
                                  std::span<const std::int32_t> x_rows,
                                  std::span<const double> x_values) {
  std::vector<std::int32_t> sorted(x_rows.begin(), x_rows.end());
  std::sort(sorted.begin(), sorted.end());
  if (sorted != problem.reach) throw std::runtime_error("wrong answer, on rows not the reach");
  check(scattered(lower_.size(), x_rows, x_values),
        scattered(lower_.size(), problem.b_rows, problem.b_values));
}

}  // namespace symplan::bench
