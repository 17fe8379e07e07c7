// The header and the source file that every generated solver has.
#pragma once

#include <symplan/codegen.hpp>

#include "codegen/source.hpp"

namespace symplan::codegen {

/// What the generator of one method fills in. Comments are lines that begin with " * ".
struct Solver {
  std::string summary;
  std::string factor_comment, solve_comment;
  std::string more_declarations;
  Source source;
  /// The statements of demo_factor(values, work) and of demo_solve(work, b, x).
  /// As they begin, they are right for a matrix without rows.
  std::string factor_body = "  (void)values, (void)work;\n  return 0;\n";
  std::string solve_body = "  (void)work, (void)b, (void)x;\n";
  Offset work = 0;
  Offset unrolled = 0;
};

/// The solver reads `half` of the pattern. With both, it compares the two.
GeneratedCode files_of(const Solver& solver, const Pattern& pattern, Triangle half,
                       const CodegenOptions& options);

}  // namespace symplan::codegen
