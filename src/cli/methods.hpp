// The ways in which `solve` can find x. Each lives in a file of its own, and has a row in kMethods.
#pragma once

#include <array>
#include <string_view>

#include <symplan/matrix_view.hpp>
#include <symplan/sparse_matrix.hpp>

#include "src/cli/commands.hpp"
#include "src/cli/phases.hpp"
#include "src/cli/report.hpp"

namespace symplan::cli {

/// A is square, and b and x fit it.
struct Problem {
  const SparseMatrix<double>& a;
  MatrixView<const double> b;
  MatrixView<double> x;
};

/// Fills x or throws Error. It starts its own phases, and adds its own figures to the report.
using Solver = void(const Problem&, const SolveOptions&, Phases&, Report&);

Solver solve_by_cholesky;

struct Method {
  std::string_view name;
  Solver* solve;
};

inline constexpr std::array kMethods{
    Method{"cholesky", solve_by_cholesky},
};

}  // namespace symplan::cli
