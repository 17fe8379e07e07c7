// The commands that declare their own options, and what their checks share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/cli/commands.hpp"

namespace CLI {
class App;
}

namespace symplan::cli {

void add_codegen(CLI::App& app);
void add_jacobi(CLI::App& app);

/// Each variable must live as long as the command.
void add_matrix_argument(CLI::App& command, std::string& path);
void add_ordering_option(CLI::App& command, Ordering& ordering);
void add_threads_option(CLI::App& command, int& threads);
void add_json_flag(CLI::App& command, bool& json);
void add_device_option(CLI::App& command, Device& device);

/// Whether both are given, and one would overwrite the other.
inline bool same_file(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  const auto full = [](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::current_path() / name);
  };
  return a && b && full(*a) == full(*b);
}

}  // namespace symplan::cli
