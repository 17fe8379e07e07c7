#include "src/cli/command_line.hpp"

namespace symplan::cli {

void add_codegen(CLI::App& /*app*/) {}

}  // namespace symplan::cli
