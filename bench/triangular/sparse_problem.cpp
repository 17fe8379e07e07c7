#include "bench/triangular/sparse_problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>

namespace symplan::bench {
namespace {

/// A reach set that never grows past a limit.
class BoundedReach {
 public:
  BoundedReach(const Matrix& lower, std::size_t limit)
      : lower_(lower), limit_(limit), marks_(lower.size(), Mark::free) {}

  const std::vector<std::int32_t>& columns() const { return columns_; }

  /// Adds all that `seed` reaches, if that is new and fits.
  bool try_to_add(std::int32_t seed) {
    if (marks_[seed] != Mark::free) return false;
    const std::size_t before = columns_.size();
    if (spread_from(seed)) return true;
    for (; columns_.size() > before; columns_.pop_back()) marks_[columns_.back()] = Mark::free;
    marks_[seed] = Mark::too_far;
    return false;
  }

 private:
  /// The set only grows, so whatever reaches a seed that did not fit cannot fit either.
  enum class Mark : char { free, reached, too_far };

  bool spread_from(std::int32_t seed) {
    std::size_t next = columns_.size();
    if (!visit(seed)) return false;
    for (; next < columns_.size(); ++next) {
      const std::int32_t column = columns_[next];
      for (std::int32_t entry = lower_.starts[column]; entry < lower_.starts[column + 1]; ++entry)
        if (!visit(lower_.rows[entry])) return false;
    }
    return true;
  }

  bool visit(std::int32_t column) {
    if (marks_[column] == Mark::reached) return true;
    if (marks_[column] == Mark::too_far || columns_.size() == limit_) return false;
    marks_[column] = Mark::reached;
    columns_.push_back(column);
    return true;
  }

  const Matrix& lower_;
  std::size_t limit_;
  std::vector<Mark> marks_;
  std::vector<std::int32_t> columns_;
};

}  // namespace

// The goal is always met: the last column outside a reach would add only itself.
SparseProblem sparse_problem(const Matrix& lower, int percent) {
  const std::size_t size = lower.size();
  const std::size_t goal = std::max(1L, std::lround(0.01 * percent * lower.size()));
  const std::size_t slack = std::min(goal, size - goal) / 20;

  std::vector<std::int32_t> seeds(size);
  std::iota(seeds.begin(), seeds.end(), 0);
  std::shuffle(seeds.begin(), seeds.end(), std::mt19937(percent));

  BoundedReach reach(lower, goal + slack);
  std::vector<std::int32_t> b_rows;
  for (auto seed = seeds.begin(); reach.columns().size() < goal - slack; ++seed)
    if (reach.try_to_add(*seed)) b_rows.push_back(*seed);

  SparseProblem problem{percent, b_rows, reach.columns(), random_vector(b_rows.size())};
  std::sort(problem.b_rows.begin(), problem.b_rows.end());
  std::sort(problem.reach.begin(), problem.reach.end());
  return problem;
}

}  // namespace symplan::bench
