// Code that mends pivots, and that tests them once the factorization is over.
#pragma once

#include <symplan/codegen.hpp>

#include "codegen/factor_layout.hpp"

namespace symplan::codegen {

class Pivots {
 public:
  /// Without rules, the matrix must be positive definite.
  Pivots(const PivotRules* rules, bool single_precision)
      : rules_(rules), single_precision_(single_precision) {}

  bool are_replaced() const { return rules_ != nullptr && rules_->replacement > 0; }

  /// The lines of the header that tell these rules.
  std::string comment() const;

  /// Adds what mended() calls, and the test, which needs demo_unknowns. Returns the statements that
  /// end demo_factor.
  std::string add_routines(Source& source, const FactorLayout& layout) const;

  /// The pivot of a slot that is padding. It passes, and is never replaced.
  std::string padding() const;

  /// An expression for the pivot to use, where `pivot` was computed for `slot`.
  std::string mended(const Piece& pivot, const Piece& slot) const;

 private:
  bool have_signs() const { return rules_ != nullptr && !rules_->signs.empty(); }
  bool are_mended() const { return are_replaced() || (rules_ != nullptr && rules_->shift > 0); }
  std::string number(double value) const { return literal(value, single_precision_); }
  std::string mending() const;
  std::string test() const;

  const PivotRules* rules_;
  bool single_precision_;
};

}  // namespace symplan::codegen
