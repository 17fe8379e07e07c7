#include <symplan/qr.hpp>

#include <algorithm>
#include <string>

#include "numeric/buffer.hpp"
#include "src/checks.hpp"
#include "src/rotations/qr_analysis.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan {
namespace {

using std::to_string;
using symbolic::Array;
using symbolic::Index;
using symbolic::Range;

// What a plan keeps, and needs as it is made.
constexpr std::size_t kBytesPerRow = 48, kBytesPerRotation = 24;

Array<Range> empty_rows(Index rows, Index columns) {
  if (rows < columns)
    throw Error("wrong size: QR needs at least as many rows as columns, but the matrix is " +
                to_string(rows) + " x " + to_string(columns));
  symbolic::require_memory("the plan", kBytesPerRow * rows);
  return Array<Range>(rows);
}

QrPlan make_plan(Array<Range> rows, Index columns, const std::optional<Pattern>& pattern,
                 std::int64_t entries) {
  const symbolic::EliminationCount count = symbolic::count_elimination(rows, columns);
  if (count.dependent_column != symbolic::kNone)
    throw Error("the pattern is rank deficient: whatever the values, column " +
                to_string(count.dependent_column + 1) + " depends on other columns");
  symbolic::require_memory("the plan",
                           kBytesPerRotation * checked_count(count.rotations, "rotations"));
  return QrPlan(std::make_shared<QrAnalysis>(
      QrAnalysis{symbolic::Elimination(std::move(rows), columns), pattern, entries}));
}

}  // namespace

QrPlan::QrPlan(std::shared_ptr<const QrAnalysis> analysis) : analysis_(std::move(analysis)) {}

std::int32_t QrPlan::rows() const { return symbolic::count_of(analysis_->elimination.rows); }

std::int32_t QrPlan::columns() const { return analysis_->elimination.columns(); }

std::int64_t QrPlan::entries() const { return analysis_->entries; }

std::int64_t QrPlan::rotations() const { return std::ssize(analysis_->elimination.pairs.items); }

std::int64_t QrPlan::factor_entries() const { return analysis_->elimination.r_entries; }

QrPlan analyze_qr(const QrShape& shape) {
  const Index columns = checked_count(shape.columns, "columns");
  const Index full_rows = checked_count(shape.full_rows, "full rows");
  const std::int64_t below = checked_count(shape.below, "diagonals below");
  const std::int64_t above = checked_count(shape.above, "diagonals above");
  Array<Range> rows = empty_rows(checked_count(shape.rows, "rows"), columns);
  if (full_rows > shape.rows)
    throw Error("wrong size: " + to_string(full_rows) + " full rows of " + to_string(shape.rows));

  const auto clamped = [&](std::int64_t column) {
    return static_cast<Index>(std::clamp<std::int64_t>(column, 0, columns));
  };
  std::int64_t entries = 0;
  for (Index row = 0; row < shape.rows; ++row) {
    rows[row] = row < shape.rows - full_rows ? Range{clamped(row - below), clamped(row + above + 1)}
                                             : Range{0, columns};
    entries += rows[row].size();
  }
  return make_plan(std::move(rows), columns, std::nullopt, entries);
}

QrPlan analyze_qr(const Pattern& pattern) {
  Array<Range> rows = empty_rows(pattern.rows(), pattern.columns());
  pattern.for_each_entry([&](Index row, Index column, Index /*entry*/) {
    Range& span = rows[row];
    span = {span.empty() ? column : std::min(span.begin, column), std::max(span.end, column + 1)};
  });
  return make_plan(std::move(rows), pattern.columns(), pattern, pattern.entries());
}

}  // namespace symplan
