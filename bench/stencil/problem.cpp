#include "bench/stencil/problem.hpp"

#include <functional>
#include <regex>
#include <stdexcept>
#include <string_view>

namespace symplan::bench {

GridProblem::GridProblem(const std::string& word) {
  const std::regex form(R"(grid:(\d+)(?:x(\d+))?(?:x(\d+))?(:source)?(:float)?(?::steps=(\d+))?)");
  std::smatch parts;
  if (!std::regex_match(word, parts, form))
    throw std::runtime_error("the input must be grid:NX[xNY[xNZ]][:source][:float][:steps=K]");
  const auto number = [&](int part, std::int64_t otherwise) -> std::int64_t {
    return parts[part].matched ? std::stoi(parts[part]) : otherwise;
  };
  nx = number(1, 0);
  ny = number(2, nx);
  nz = number(3, 0);
  has_source = parts[4].matched;
  is_float = parts[5].matched;
  steps = number(6, 256);
}

double checksum(std::span<const std::byte> bytes) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return static_cast<double>(std::hash<std::string_view>()(text) % 1'000'000'000'000);
}

}  // namespace symplan::bench
