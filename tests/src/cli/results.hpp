// Checks of what the program reports and writes.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/src/cli/shell.hpp"

namespace symplan::testing {

using Json = nlohmann::json;

inline void check_has(const std::string& report, const Json& expected) {
  const Json found = Json::parse(report);
  for (const auto& fact : expected.items()) CHECK(found.at(fact.key()) == fact.value());
}

inline void check_close(const std::vector<double>& x, const std::vector<double>& expected) {
  REQUIRE(x.size() == expected.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    CHECK(std::abs(x[i] - expected[i]) <= 1e-12 * std::abs(expected[i]));
}

inline void check_solution(const std::filesystem::path& x, const std::string& pitfall) {
  check_close(read_dense_matrix_market(x).values,
              read_dense_matrix_market(pitfall_path(pitfall + ".x")).values);
}

}  // namespace symplan::testing
