#include <symplan/triangular_plan.hpp>

#include <symplan/error.hpp>

#include "src/checks.hpp"
#include "symbolic/triangular/analysis.hpp"

namespace symplan {
namespace {

// The side with more entries, if the other has none.
Triangle side_of(const Pattern& pattern) {
  struct Side {
    std::int64_t entries = 0;
    Pattern::Position first{};
  } lower, upper;
  pattern.for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t /*entry*/) {
    if (row == column) return;
    if (Side& side = row > column ? lower : upper; side.entries++ == 0) side.first = {row, column};
  });
  if (lower.entries == 0 || upper.entries == 0)
    return upper.entries == 0 ? Triangle::lower : Triangle::upper;
  const auto [row, column] = (lower.entries < upper.entries ? lower : upper).first;
  throw Error("the matrix is not triangular: it has an entry at " + place_name(row, column) +
              ", and others across the diagonal; name a triangle to ignore the other");
}

}  // namespace

TriangularPlan analyze_triangular(const Pattern& pattern, const AnalysisOptions& options) {
  check_square_input(pattern, options);
  AnalysisOptions settled = options;
  if (options.triangle == Triangle::both) settled.triangle = side_of(pattern);
  return TriangularPlan(std::make_shared<const symbolic::TriangularAnalysis>(pattern, settled));
}

TriangularPlan::TriangularPlan(std::shared_ptr<const symbolic::TriangularAnalysis> analysis)
    : analysis_(std::move(analysis)) {}

const Pattern& TriangularPlan::pattern() const { return analysis_->pattern; }
std::int32_t TriangularPlan::size() const { return analysis_->triangle.order.size; }
Triangle TriangularPlan::triangle() const { return analysis_->options.triangle; }
std::int64_t TriangularPlan::ignored_entries() const { return analysis_->count_ignored(); }

Dag TriangularPlan::dag() const {
  const symbolic::Lists<symbolic::Index>& rows = analysis_->dependents().rows;
  return {rows.starts, rows.items};
}

std::span<const std::int32_t> TriangularPlan::levels() const { return analysis_->levels(); }
std::int32_t TriangularPlan::blocks() const { return analysis_->substitution.tall_blocks; }
double TriangularPlan::parallelism() const {
  return analysis_->substitution.schedule.parallelism();
}

ReachPlan analyze_reach(const TriangularPlan& plan, Indices b_rows) {
  std::vector<std::int32_t> rows;
  copy_indices(b_rows, "b_rows", plan.size(), "rows", rows);
  return ReachPlan(std::make_shared<const symbolic::ReachAnalysis>(plan.analysis(), rows));
}

ReachPlan::ReachPlan(std::shared_ptr<const symbolic::ReachAnalysis> analysis)
    : analysis_(std::move(analysis)) {}

std::span<const std::int32_t> ReachPlan::rows() const { return analysis_->rows; }
std::int64_t ReachPlan::entries() const { return std::ssize(analysis_->triangle.rows.columns()); }

}  // namespace symplan
