// What `solve` and `inspect` share, so that both see the same system and the same plan.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <symplan/cholesky_plan.hpp>
#include <symplan/sparse_matrix.hpp>

#include "src/cli/commands.hpp"
#include "src/cli/report.hpp"

namespace symplan::cli {

const std::map<std::string, Ordering>& orderings_by_name();

/// Reads A, and reports its file and size.
SparseMatrix<double> read_matrix(const SystemOptions& options, Report& report);

/// Throws unless the A that was read from `path` is square.
void check_square(const std::string& path, const Pattern& a);

/// Throws unless the b that was read from `path` fits A.
void check_rhs_rows(const std::string& path, std::int64_t rows, const Pattern& a);

/// Plans a single factorization, and reports its ordering and cost.
CholeskyPlan plan_cholesky(const Pattern& a, const SystemOptions& options, Report& report);

}  // namespace symplan::cli
