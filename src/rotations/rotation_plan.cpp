#include <symplan/rotation_plan.hpp>

#include <string>

#include "src/checks.hpp"
#include "symbolic/memory_limit.hpp"
#include "symbolic/rotations/analysis.hpp"

namespace symplan {

using std::to_string;
using symbolic::Index;

RotationPlan::RotationPlan(std::shared_ptr<const symbolic::RotationAnalysis> analysis)
    : analysis_(std::move(analysis)) {}

std::int32_t RotationPlan::size() const { return analysis_->lines; }

std::int32_t RotationPlan::rotations() const { return symbolic::count_of(analysis_->levels); }

Dag RotationPlan::dag() const {
  return {analysis_->successors.starts, analysis_->successors.items};
}

std::span<const std::int32_t> RotationPlan::levels() const { return analysis_->levels; }

std::int32_t RotationPlan::level_count() const { return analysis_->level_sets.size(); }

std::span<const std::int32_t> RotationPlan::level_set(std::int32_t level) const {
  if (level < 0 || level >= level_count())
    throw Error("level " + to_string(level) + " is out of range: there are " +
                to_string(level_count()) + " levels, counted from 0");
  return analysis_->level_sets[level];
}

RotationPlan analyze_rotations(std::int64_t size, Indices first, Indices second) {
  const Index lines = checked_count(size, "rows");
  const Index count = checked_count(std::ssize(first), "rotations");
  check_size("entries in second", std::ssize(second), count);
  std::vector<Index> xs, ys;
  copy_indices(first, "first", lines, "rows", xs);
  copy_indices(second, "second", lines, "rows", ys);
  symbolic::require_memory("the plan", 2 * sizeof(Index) * lines);

  symbolic::Array<symbolic::LinePair> pairs(count);
  for (Index k = 0; k < count; ++k) {
    if (xs[k] == ys[k])
      throw Error("first[" + to_string(k) + "] and second[" + to_string(k) + "] are both " +
                  to_string(xs[k]) + ", but a rotation needs two rows");
    pairs[k] = {xs[k], ys[k]};
  }
  return RotationPlan(std::make_shared<symbolic::RotationAnalysis>(lines, pairs));
}

}  // namespace symplan
