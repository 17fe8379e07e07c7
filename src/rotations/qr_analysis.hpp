// What a QrPlan holds.
#pragma once

#include <optional>

#include <symplan/pattern.hpp>

#include "symbolic/rotations/elimination.hpp"

namespace symplan {

struct QrAnalysis {
  symbolic::Elimination elimination;
  /// Absent for a shape.
  std::optional<Pattern> pattern;
  std::int64_t entries;
};

}  // namespace symplan
