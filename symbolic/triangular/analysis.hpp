// All that the inspector knows about one triangle, and about one right-hand side for it.
#pragma once

#include <memory>
#include <mutex>

#include "symbolic/pool.hpp"
#include "symbolic/triangular/reach.hpp"
#include "symbolic/triangular/substitution.hpp"

namespace symplan::symbolic {

/// Up to so many entries are solved straight from their rows, in less time than a substitution
/// takes to start.
inline constexpr Offset kFewEntries = 32;

inline bool has_few_entries(const LowerTriangle& triangle) {
  return std::ssize(triangle.rows.columns()) <= kFewEntries;
}

/// Shared as a constant. What a dense solve does not need is made once, when first asked for.
class TriangularAnalysis {
 public:
  /// options.triangle is the lower or the upper one.
  TriangularAnalysis(const Pattern& pattern, const AnalysisOptions& options,
                     double task_cycles = kSubstitutionTaskCycles);

  const Dependents& dependents() const;
  /// In the caller's numbering.
  const Array<Index>& levels() const;
  /// The stored entries across the diagonal.
  Offset count_ignored() const;

  Pattern pattern;
  AnalysisOptions options;
  double task_cycles;
  SortedLines stored;
  LowerTriangle triangle;
  Substitution substitution;
  mutable Pool<ReachFinder> reach_finders;

 private:
  mutable std::once_flag dependents_made_, levels_made_;
  mutable Dependents dependents_;
  mutable Array<Index> levels_;
};

/// The triangle among the unknowns reached, which are renamed by their places in `rows`.
struct ReachAnalysis {
  ReachAnalysis(std::shared_ptr<const TriangularAnalysis> analysis, std::span<const Index> b_rows);

  std::shared_ptr<const TriangularAnalysis> whole;
  Array<Index> rows;
  Array<Index> b_places;
  LowerTriangle triangle;     // whose sources are positions among the values by columns
  Substitution substitution;  // unless it has few entries
};

}  // namespace symplan::symbolic
