// The commands that declare their own options.
#pragma once

namespace CLI {
class App;
}

namespace symplan::cli {

void add_codegen(CLI::App& app);
void add_jacobi(CLI::App& app);

}  // namespace symplan::cli
