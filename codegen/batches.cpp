#include "codegen/batches.hpp"

namespace symplan::codegen {

std::string loop_line(std::string_view pattern, std::initializer_list<Piece> pieces) {
  return "          " + fill(pattern, pieces) + '\n';
}

std::string loop_case(Index label, const std::string& lines, const char* goes_on) {
  return fill("      case $:\n        do {\n$        } while ($);\n        break;\n",
              {label, lines, goes_on});
}

}  // namespace symplan::codegen
