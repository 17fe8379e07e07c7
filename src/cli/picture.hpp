// Pictures of patterns.
#pragma once

#include <filesystem>
#include <optional>

#include <symplan/cholesky_plan.hpp>
#include <symplan/pattern.hpp>

namespace symplan::cli {

/// Writes a PNG with A in blue and, if there is a plan, L in red to its right.
void write_picture(const std::filesystem::path& path, const Pattern& a,
                   const std::optional<CholeskyPlan>& plan);

}  // namespace symplan::cli
