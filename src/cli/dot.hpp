// Graphviz drawings of the dependencies in a triangular solve.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include <symplan/triangular_plan.hpp>

namespace symplan::cli {

/// One node for each unknown, counted from 1, with each level on a line of its own. b's rows are
/// dark, and the rest of their reach is light.
void write_dot(const std::filesystem::path& path, const std::string& title,
               const TriangularPlan& plan, std::span<const std::int32_t> b_rows,
               std::span<const std::int32_t> reach);

}  // namespace symplan::cli
