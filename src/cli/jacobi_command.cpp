#include "src/cli/command_line.hpp"

namespace symplan::cli {

void add_jacobi(CLI::App& /*app*/) {}

}  // namespace symplan::cli
